"""Links between datasets."""
