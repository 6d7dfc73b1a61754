"""One file with a result and all that it stands on, and its audit."""
