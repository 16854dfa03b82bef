"""Primitive types of cells."""
