"""Bayesian networks: language, learning and inference."""
