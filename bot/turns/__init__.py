"""One turn, from its inbox row to its outbox rows."""
