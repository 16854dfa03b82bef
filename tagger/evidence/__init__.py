"""The observer: from a table to the network's observed nodes."""
