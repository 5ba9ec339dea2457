"""The causal model of a ground program. It never changes, and every later stage reads it."""
