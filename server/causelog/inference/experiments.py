"""The former home of `estimates`, until its last users have moved."""

from causelog.inference.estimates import Method, Strategy

__all__ = ["Method", "Strategy"]
