"""The application's state, and Qt's table models."""
