"""Evolving short, readable rules."""
