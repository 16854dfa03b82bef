"""The graph language: reading and writing it."""
