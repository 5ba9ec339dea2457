"""From ground instances to probabilities and samples.

An answer is exact, or says that it was sampled, or is an error: never a guess. An engine that needs
NumPy or OxiDD is imported only when a problem needs it.
"""
