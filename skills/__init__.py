"""The built-in skills, in packs."""
