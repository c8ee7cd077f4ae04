"""The application's state, and what is kept between starts."""
