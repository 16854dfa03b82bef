"""Learning, evaluating and searching for models."""
