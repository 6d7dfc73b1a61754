"""Finds printed tables, and gives their cells a header and a group."""
