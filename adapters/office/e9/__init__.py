"""Weaver e-cology 9 (泛微 E9)."""
