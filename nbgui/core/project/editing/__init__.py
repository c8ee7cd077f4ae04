"""The user's edits, and how they follow their rows."""
