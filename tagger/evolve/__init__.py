"""A small genetic engine."""
