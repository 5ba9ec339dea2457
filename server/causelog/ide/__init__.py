"""What an editor shows, as plain data in which a result for older text never passes as current."""
