"""Faithfulness and positivity, in exact arithmetic. A check that did not finish never passes."""
