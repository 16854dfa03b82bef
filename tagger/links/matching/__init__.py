"""Deciding whether two records describe the same thing."""
