"""Finds the table among titles, headers, totals and notes."""
