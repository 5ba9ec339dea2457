"""What can be asked of a snapshot. A question that depends on a gap never gets a number."""
