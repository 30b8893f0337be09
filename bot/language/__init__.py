"""Chinese: dates, numerals, and terms for search."""
