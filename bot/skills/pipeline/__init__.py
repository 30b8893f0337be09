"""`type: sql_pipeline`: a chain of queries that is always the same, as one skill."""
