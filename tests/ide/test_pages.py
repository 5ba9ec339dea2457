import pytest
from markdown_it import MarkdownIt

from causelog.ide.pages import PageBlock, Style, markdown, plain_text
from causelog.prose import code

MARKUP = [
    "<img src=x>",
    "[run](command:workbench.action.quit)",
    "![picture](picture.png)",
    "` *a* `` <b> ```",
    "**a** _b_ ~~c~~ &amp; \\",
]


def rendered(block):
    """The kinds of node that a renderer finds in a block, and their text."""
    [inline] = [token for token in MarkdownIt().parse(markdown([block])) if token.children]
    return {node.type for node in inline.children}, "".join(n.content for n in inline.children)


@pytest.mark.parametrize("text", MARKUP)
def test_markup_in_a_sentence_stays_text(text):
    assert rendered(PageBlock(Style.ITEM, f"see {text}")) == ({"text"}, f"see {text}")


@pytest.mark.parametrize("text", MARKUP)
def test_markup_in_code_stays_code(text):
    block = PageBlock(Style.PARAGRAPH, f"see {code(text)}")
    assert rendered(block) == ({"text", "code_inline"}, f"see {text}")


def test_a_quoted_clause_cannot_close_its_fence():
    text = "a :- /*\n```\n<b>\n*/ b."
    [token] = MarkdownIt().parse(markdown([PageBlock(Style.PROGRAM, text)]))
    assert (token.type, token.content) == ("fence", text + "\n")


def test_plain_text_has_no_marks():
    page = [
        PageBlock(Style.TITLE, "Title"),
        PageBlock(Style.RULE),
        PageBlock(Style.ITEM, code("a_b")),
        PageBlock(Style.ITEM, "c"),
    ]
    assert plain_text(page) == "Title\n\n- a_b\n- c"
