"""Any network: its structure, learning its CPTs, its PyMC source and queries on it."""
