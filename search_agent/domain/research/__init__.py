"""The plan of a report, and the rules for what may stand in it."""
