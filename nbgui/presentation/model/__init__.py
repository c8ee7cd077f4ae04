"""The sentences, tables and charts of the Model page."""
