"""Text to tokens to counts."""
