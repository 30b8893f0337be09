"""Writes: proposed on a card, confirmed by a press, executed once."""
