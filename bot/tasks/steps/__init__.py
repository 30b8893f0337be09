"""The kinds of step that do work, each of which can also say what it would do."""
