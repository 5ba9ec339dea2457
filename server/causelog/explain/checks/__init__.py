"""Turns a program and its findings into diagnostics. No check here changes a verdict."""
