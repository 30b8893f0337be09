"""Places that the bot only writes to."""
