"""A network trained to infer one target, for many cases at once."""
