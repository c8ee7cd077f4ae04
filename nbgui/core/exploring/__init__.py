"""What the data says before any model is trained."""
