"""What the Label page shows, as plain data."""
