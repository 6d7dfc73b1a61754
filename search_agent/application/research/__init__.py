"""The `research` use case."""
