"""Find best model: compares candidate settings and tests the winner. See docs/best-model.md."""
