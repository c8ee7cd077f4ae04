"""Finding the best model, and learning weights on top of counts. See docs/best-model.md."""
