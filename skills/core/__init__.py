"""Skills that need no company system."""
