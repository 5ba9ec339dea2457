"""From a program and one database to its ground instances and its causal graph.

A result is whole or absent: whatever hits a limit or an error becomes a gap, and is left empty.
"""
