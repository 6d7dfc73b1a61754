"""What a model may do where the opening of a run leaves something open."""
