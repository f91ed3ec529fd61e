//! Hardware as data.
