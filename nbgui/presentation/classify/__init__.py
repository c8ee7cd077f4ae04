"""The sentences, tables and charts of the Classify page."""
