//! Edits change only the bytes that they must, and can be undone.
