"""The demo company and its stand-in servers. Only `xiaoban demo`, `--demo` and the tests reach it."""
