"""Changes only the space between tokens, and never moves a comment off the line of its code."""

from causelog.syntax.layout.files import formatted, layout_edits

__all__ = ["formatted", "layout_edits"]
