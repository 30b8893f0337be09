"""The application: from a verified message to a delivered answer."""
