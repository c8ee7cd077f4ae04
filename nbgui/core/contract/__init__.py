"""What passes between the engine and its callers: the user's choices in, and notices out. It loads without NumPy."""
