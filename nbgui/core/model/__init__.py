"""The trained classifier: how it scores and how it decides."""
