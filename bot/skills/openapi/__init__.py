"""Drafting HTTP skills from a Swagger 2.0 or OpenAPI 3 file. Nothing here runs while the bot does."""
