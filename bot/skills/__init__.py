"""The skill runtime: discovery, and the one gate that every call passes."""
