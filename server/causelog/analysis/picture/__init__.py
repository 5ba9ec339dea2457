"""The causal graph as something to draw. Whatever is left out is said to be."""
