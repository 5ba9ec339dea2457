"""Weighs each edge of a causal model against its rivals, on the user's observations."""
