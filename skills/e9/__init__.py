"""Skills for Weaver E9."""
