"""Longer texts, drawn as Markdown or as plain text. Nothing in a page can act as markup."""

import re
from enum import Enum, auto
from typing import NamedTuple

from causelog.prose import Prose, pieces, plain


class Style(Enum):
    """The kinds of block."""

    TITLE = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    PROGRAM = auto()
    RULE = auto()
    ROW = auto()
    """Of a table, whose first row holds its headings."""


class PageBlock(NamedTuple):
    """One paragraph or line of a page."""

    style: Style
    text: Prose = ""
    cells: tuple[Prose, ...] = ()


type Page = list[PageBlock]

# Markup, and what makes a renderer turn bare text into a link or a formula.
_ACTIVE = re.compile(r"[\\`*_\[\]<>#&|~$@]|:(?=\S)|(?<=www)\.")
_BAR = re.compile(r"(?<!\\)\|")
_BACKTICKS = re.compile(r"`+")


def markdown(page: Page) -> str:
    drawn = [_markdown_block(block) for block in page]
    for index, (style, _, cells) in enumerate(page):
        if style is Style.ROW and (not index or page[index - 1].style is not Style.ROW):
            drawn[index] += "\n|" + "---|" * len(cells)
    return _joined(page, drawn)


def plain_text(page: Page) -> str:
    drawn = [("- " if s is Style.ITEM else "") + plain(t + "\t".join(row)) for s, t, row in page]
    return _joined(page, drawn)


def _joined(page: Page, drawn: list[str]) -> str:
    text, previous = "", None
    for (style, _, _), block in zip(page, drawn, strict=True):
        if block:
            is_tight = style is previous and style in (Style.ITEM, Style.ROW)
            text += ("\n" if is_tight else "\n\n") + block
        previous = style
    return text.lstrip("\n")


def _markdown_block(block: PageBlock) -> str:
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
        case Style.ROW:  # A bar ends a cell even inside code.
            cells = (_BAR.sub(r"\\|", _inline(cell)) for cell in block.cells)
            return f"| {' | '.join(cells)} |"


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
