"""Evolving a network: which nodes it observes, and which edges join them."""
