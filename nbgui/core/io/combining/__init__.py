"""Makes one table of several sources: stacks their rows, and joins their columns by an ID."""
