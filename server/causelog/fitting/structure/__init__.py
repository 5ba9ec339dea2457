"""Scores graphs on a sample, and searches for the best one with and without each edge.

Variables are numbered from 0, and a set of them is a bit mask. Nothing here knows about programs.
"""
