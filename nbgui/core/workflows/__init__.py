"""The jobs that the window and the command line run: train, update and validate."""
