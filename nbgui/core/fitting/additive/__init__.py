"""Builds the additive model of Find best model by forward selection."""
