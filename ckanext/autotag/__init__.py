"""The CKAN plugin."""
