"""Who is speaking, and their roles."""
