"""What can be asked of a snapshot. A question that depends on a gap gets an error, never a number."""
