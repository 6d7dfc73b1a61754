"""The engine that runs a query over a table."""
