"""What the three SQL skills share: the list of open tables, and the guard around it."""
