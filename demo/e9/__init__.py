"""A fictional company in the schema of E9, and a stand-in for its API."""
