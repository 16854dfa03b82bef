"""Fetching files from servers that cannot be trusted or relied on."""
