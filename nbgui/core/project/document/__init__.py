"""The project document, and what identifies its data and models."""
