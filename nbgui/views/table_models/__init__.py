"""Qt's table models."""
