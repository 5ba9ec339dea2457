"""The only package that knows the Language Server Protocol; it translates, and decides nothing."""

from causelog.lsp.stdio import serve

__all__ = ["serve"]
