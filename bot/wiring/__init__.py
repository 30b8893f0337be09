"""The one place that knows which platforms and systems exist, and joins them to the bot."""
