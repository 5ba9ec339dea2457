"""Continuous values become symbolic terms, so that the ordinary grounder can pass them around."""
