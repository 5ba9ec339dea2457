"""Names in the present text, half-typed or not. Nothing here waits for an analysis."""
