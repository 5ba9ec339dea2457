"""Sets samples of a program beside those of a causal graph that was learned from them.

It sees only tables of numbers, never the program. All but `results` needs the `compare` extra.
"""
