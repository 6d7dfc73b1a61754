"""What several machines share, through Redis."""
