"""The `autotag` command."""
