//! Cells as pixels, in a window or an image.
