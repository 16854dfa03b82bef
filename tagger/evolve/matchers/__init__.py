"""Evolving the settings of a record matcher."""
