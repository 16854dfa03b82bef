"""What curators say, and what is worth asking them."""
