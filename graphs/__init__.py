"""The networks, the vocabulary and the trained model."""
