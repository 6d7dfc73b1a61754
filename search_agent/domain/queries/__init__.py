"""Queries over every row of a table that a page has."""
