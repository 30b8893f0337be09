"""Running a handler in a process of its own. The child imports this package too, so this file imports nothing."""
