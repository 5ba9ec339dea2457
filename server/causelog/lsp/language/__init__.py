"""Completion, navigation, colours and formatting, all answered from the present text."""

from causelog.lsp.language.colours import Colours
from causelog.lsp.language.context import Context
from causelog.lsp.language.navigation import Navigation
from causelog.lsp.language.writing import Writing
from causelog.lsp.server import Server

__all__ = ["register"]


def register(server: Server) -> None:
    context = Context(server)
    for features in Colours(context), Navigation(context), Writing(context):
        features.register()
