//! A change to a value becomes a change to a file's text.
