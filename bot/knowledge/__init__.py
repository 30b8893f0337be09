"""The company's documents."""
