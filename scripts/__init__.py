"""Scripts that set up a checkout. None of this is installed."""
