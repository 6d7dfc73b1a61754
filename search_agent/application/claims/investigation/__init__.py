"""The model points, and code acts."""
