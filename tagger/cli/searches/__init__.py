"""The commands under `autotag evolve`."""
