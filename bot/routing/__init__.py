"""From a sentence to a `Route`."""
