"""The jobs that several controllers start. They import the engine only when they run, on the worker."""
