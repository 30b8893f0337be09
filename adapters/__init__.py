"""Wire protocols: how to talk to a platform, a model or a company system, and nothing about why."""
