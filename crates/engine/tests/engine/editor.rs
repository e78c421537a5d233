//! What the page is told, and what it is handed.
