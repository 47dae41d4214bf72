//! Bit-sliced SIMD on every core.
