"""The command line: it parses, calls the library, and renders."""

from search_agent.interfaces.cli.entry import deep_research, main

__all__ = ["deep_research", "main"]
