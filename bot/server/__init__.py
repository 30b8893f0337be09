"""Processes that keep running: the web routes, the roles, health and metrics."""
