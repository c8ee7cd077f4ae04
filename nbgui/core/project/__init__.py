"""The project: the data, the edits, the models and their history, and how they are stored."""
