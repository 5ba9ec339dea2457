"""Longer texts, drawn as Markdown or as plain text. Nothing in a page can act as markup."""

import re
from enum import Enum, auto
from typing import NamedTuple

from causelog.prose import Prose, pieces, plain


class Style(Enum):
    TITLE = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    PROGRAM = auto()
    RULE = auto()


class Block(NamedTuple):
    style: Style
    text: Prose = ""


type Page = list[Block]

# Markup, and what makes a renderer turn bare text into a link or a formula.
_ACTIVE = re.compile(r"[\\`*_\[\]<>#&|~$@]|:(?=\S)|(?<=www)\.")
_BACKTICKS = re.compile(r"`+")


def markdown(page: Page) -> str:
    return _joined(page, [_markdown_block(block) for block in page])


def plain_text(page: Page) -> str:
    return _joined(page, [("- " if style is Style.ITEM else "") + plain(t) for style, t in page])


def _joined(page: Page, drawn: list[str]) -> str:
    text, previous = "", None
    for (style, _), block in zip(page, drawn, strict=True):
        if block:
            text += ("\n" if style is previous is Style.ITEM else "\n\n") + block
        previous = style
    return text.lstrip("\n")


def _markdown_block(block: Block) -> str:
    match block.style:
        case Style.TITLE:
            return f"**{_inline(block.text)}**"
        case Style.PARAGRAPH:
            return _inline(block.text)
        case Style.ITEM:
            return f"- {_inline(block.text)}"
        case Style.PROGRAM:
            fence = "``" + _fence(block.text)
            return f"{fence}problog\n{block.text}\n{fence}"
        case Style.RULE:
            return "---"


def _inline(prose: Prose) -> str:
    drawn = ""
    for text, is_code in pieces(prose):
        if not is_code:
            drawn += _ACTIVE.sub(r"\\\g<0>", text)
            continue
        fence, padding = _fence(text), " " if "`" in text else ""
        # Two fences that touch would be read as one longer fence.
        drawn += f"{' ' if drawn.endswith('`') else ''}{fence}{padding}{text}{padding}{fence}"
    return drawn


def _fence(text: str) -> str:
    return "`" + max(_BACKTICKS.findall(text), key=len, default="")
