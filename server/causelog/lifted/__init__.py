"""What holds on every legal database.

"Holds" rests on a proof about a graph that has at least the real edges, and "fails" on a database
that the ordinary grounder has replayed. Everything else is "unknown".
"""
