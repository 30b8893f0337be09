"""The one queue: jobs, their leases, and the threads that run them."""
