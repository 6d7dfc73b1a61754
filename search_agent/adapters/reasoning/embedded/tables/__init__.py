"""Writes the query for a plain question on a table, by rules."""
