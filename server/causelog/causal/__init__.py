"""What a ground graph shows about its own causal directions.

An edge counts as forced only with a concrete reason that can be shown to the user. Running out of
effort can lose a forced edge, and never adds one.
"""
