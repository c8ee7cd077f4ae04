"""The sentences, tables and charts of the Explore page."""
