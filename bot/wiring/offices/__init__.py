"""Where the staff, their approvals and their attendance come from.

The modules that hold the platforms' adapters are imported where a platform is chosen, so that E9 starts without them.
"""
