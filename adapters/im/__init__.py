"""Chat platforms, each behind the `Channel` interface of `base`."""
