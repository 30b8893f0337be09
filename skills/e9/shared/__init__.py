"""What the E9 skills have in common."""
