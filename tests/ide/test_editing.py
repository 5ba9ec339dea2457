import random

import pytest

from causelog.ide.editing import Drift, edited
from causelog.source import Source, Span


@pytest.mark.parametrize("seed", range(20))
def test_the_line_index_after_edits_equals_one_from_scratch(seed):
    generator = random.Random(seed)
    source = Source("a.pl", "")
    for _ in range(300):
        start = generator.randint(0, len(source.text))
        end = min(start + generator.randint(0, 4), len(source.text))
        replacement = "".join(generator.choices("ab\r\n\f\u2028😀", k=generator.randint(0, 5)))
        expected = Source("a.pl", source.text[:start] + replacement + source.text[end:])
        source = edited(source, start, end, replacement)
        assert (source.text, source.line_starts) == (expected.text, expected.line_starts)


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("a. b :- c. d.", "b :- c."),
        ("% note\na. b :- c. d.", "b :- c."),
        ("a. b :- c. d. e.", "b :- c."),
        ("a. b :- c, e. d.", "b :- c, e."),
        ("a. b. d.", "b."),
        ("a. d.", None),
        ("", None),
    ],
)
def test_a_span_follows_its_text(new, expected):
    span = Drift("a. b :- c. d.", new).follow(Span("a.pl", 3, 10))
    assert (span and new[span.start : span.end]) == expected
