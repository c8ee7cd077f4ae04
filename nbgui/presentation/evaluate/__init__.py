"""The sentences, tables and charts of the Evaluate page."""
