"""From a model and observations to weights, scores and evidence."""
