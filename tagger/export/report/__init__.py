"""The HTML report of a harvest: one file that needs no server and no network."""
