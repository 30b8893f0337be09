"""`type: metrics`: business questions on a company's own tables. The caller picks names, and code writes the SQL."""
