"""The sentences, tables and charts of the Data page."""
