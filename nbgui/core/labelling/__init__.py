"""Helps a person label rows: which to show next, what to suggest, and how good the model is so far."""
