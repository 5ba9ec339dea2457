"""What the user knows about directions: the pragmas, the rivals they remove, and their faults."""
