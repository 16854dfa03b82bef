"""Files as publishers upload them, read into tables of text."""
