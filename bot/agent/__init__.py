"""The model's loop over skills, and the check on what it writes."""
