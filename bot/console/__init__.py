"""The operator's console at /admin/: pages rendered on the server, with no script."""
