"""The commands, one in each module. Each has `run(options, progress)`."""
