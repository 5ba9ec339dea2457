"""What to do about an open edge: a program that reverses it, and what would settle it.

Nothing is offered on the strength of an argument alone: a rival is rechecked, and advice replayed.
"""
