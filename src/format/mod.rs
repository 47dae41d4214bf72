//! Pattern files: one module a format.
