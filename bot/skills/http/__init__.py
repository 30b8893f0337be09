"""`http:` and `emit:` skills, which need no handler."""
