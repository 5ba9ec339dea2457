"""Finds the weights of greatest likelihood, and tests the written ones against them."""
