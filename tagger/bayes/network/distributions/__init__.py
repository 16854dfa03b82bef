"""The conditional distribution of each kind of node, kept as counts."""
