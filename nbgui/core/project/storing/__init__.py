"""The project file and the automatic store."""
