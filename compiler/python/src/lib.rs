//! Compiles numerical Python.
