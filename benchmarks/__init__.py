"""Repeatable measurements on loopback. docs/performance.md has the method and the figures."""
