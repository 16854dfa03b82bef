"""Tags tables by what their columns hold."""
