"""Skills for the sample ERP."""
