"""From ground instances to probabilities and samples.

An answer is exact, or says that it was sampled, or is an error: never a guess. Only `factors`,
`elimination` and `sampling` import NumPy, and only when a problem needs them.
"""
