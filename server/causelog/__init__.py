"""Checks whether data pins down the causal directions of a probabilistic logic program."""

__version__ = "0.1.0"
