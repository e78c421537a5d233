//! Answers the page: what the game looks like now, and the files to print.
