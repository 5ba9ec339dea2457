"""The Python API gives plain strings, and keeps a program's text inert in a notebook."""

import re
from xml.etree import ElementTree

import pytest

import causelog

HOSTILE = "'<img src=x>$a$'"
TEXT = f"0.5::{HOSTILE}.\n0.8::b :- {HOSTILE}.\n0.1::b.\n0.5::c :- b, missing(X).\n"


def strings_in(result):
    if isinstance(result, str):
        yield result
    elif isinstance(result, dict):
        yield from strings_in([*result, *result.values()])
    elif isinstance(result, tuple | list):
        for part in result:
            yield from strings_in(part)


@pytest.fixture(scope="module")
def results():
    model = causelog.loads(TEXT)
    runs = model.sample(500, HOSTILE, "b", seed=1)
    with pytest.raises(causelog.QueryError) as refusal:
        model.probability("bb")
    return {
        "check": model.check(),
        "query": model.query("b", do=HOSTILE),
        "marginals": model.marginals(),
        "sample": runs,
        "rival": model.rival(2),
        "effect": model.effect(HOSTILE, "b"),
        "adjustment": model.adjustment(HOSTILE, "b"),
        "independence": model.independence(HOSTILE, "b"),
        "fit": causelog.loads(TEXT, observations=runs).fit(),
        "error": refusal.value.diagnostic,
    }


def test_no_string_holds_a_control_character(results):
    for name, result in results.items():
        found = list(strings_in(result))
        assert found and not any(re.search("[\0-\t\v-\x1f]", text) for text in found), name


def test_an_explanation_is_one_plain_string(results):
    explanation = results["check"].clauses[1].explanation
    assert causelog.plain(explanation) == str(explanation)
    assert str(explanation).startswith(f"b could just as well cause {HOSTILE}. ")


def test_a_notebook_shows_a_program_as_text(results):
    for name in results.keys() - {"error"}:
        page = ElementTree.fromstring(f"<div>{results[name]._repr_html_()}</div>")
        assert {part.tag for part in page.iter()} <= {"div", "table", "caption", "tr", "th", "td"}
        assert HOSTILE in "".join(page.itertext()), name


def test_a_small_graph_is_a_picture_and_a_large_one_a_table():
    graph = causelog.loads(TEXT).graph()
    assert {HOSTILE, "b"} <= set(ElementTree.fromstring(graph._repr_svg_()).itertext())
    assert graph._repr_html_() is None
    large = causelog.loads("0.5::a. 0.5::b(X) :- a, between(1,100,X).").graph()
    assert large._repr_svg_() is None and "b(1)" in large._repr_html_()


def test_what_has_no_result_raises_the_reason():
    model = causelog.loads(TEXT)
    with pytest.raises(ValueError, match="base-rate"):
        model.rival(1)
    with pytest.raises(ValueError, match="nothing was fitted"):
        model.fit()
    with pytest.raises(ValueError, match="did you mean cycle"):
        causelog.manual_page("cycel")
    with pytest.raises(ValueError, match="line 2"):
        causelog.formatted("a.\nb :- .")
    assert causelog.formatted("0.5::a:-b,c.") == "0.5::a :- b, c.\n"


def test_queries_and_a_check_share_one_grounding():
    stages = []
    model = causelog.loads(
        "0.5::a. 0.4::b. 0.7::c :- a, b.", watcher=causelog.Watcher(stages.append)
    )
    assert model.probability("c") == 0.14
    assert model.query("c", do="a")[0].trust == model.check().verdict == "verified"
    assert stages.count("Grounding") == 1
