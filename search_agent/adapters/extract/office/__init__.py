"""Documents and slides, and the archives that they come in."""
