"""The manual pages of the diagnostics, statuses and verdicts, which ship with the package."""

import os
from functools import cache

_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "manual")


@cache
def codes() -> list[str]:
    return sorted(name.removesuffix(".md") for name in os.listdir(_FOLDER) if name.endswith(".md"))


def page(code: str) -> str | None:
    if code not in codes():
        return None
    with open(os.path.join(_FOLDER, code + ".md"), encoding="utf-8") as file:
        return file.read()


def summary(code: str) -> str:
    """The first paragraph after the title."""
    return " ".join((page(code) or "\n\n").split("\n\n")[1].split())
