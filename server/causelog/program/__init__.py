"""From parsed files to a program: clauses in one normal form, with roles, sorts and strata.

Nothing is dropped in silence. What cannot be read is recorded as a gap, which blocks verdicts.
"""
