"""Filling in any form from what a person says, by its own labels, types and options."""
