//! A run saved so that it can be finished later.
