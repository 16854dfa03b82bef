"""Compiles graphs/places/gazetteer.npy. See docs/places.md."""
