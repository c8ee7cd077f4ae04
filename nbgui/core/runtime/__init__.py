"""Plumbing with no statistics in it: arrays, progress, threads, caching and safe file writing."""
