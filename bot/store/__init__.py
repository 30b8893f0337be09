"""SQL: everything that must not be lost."""
