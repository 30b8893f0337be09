"""The demo company's sales database, and the metrics skill that answers from it."""
