"""What the core skills share."""
