import contextlib
import random

import pytest

from causelog.ide.language import navigation, outline
from causelog.ide.language.colours import coloured
from causelog.ide.language.index import FileIndex
from causelog.ide.language.renaming import RenameRefused
from causelog.ide.language.signatures import signature_help
from causelog.source import Source
from ide.typing_desk import FACTS, RULES, TRADE, Desk, lines
from support import seeds

WITH_DATA = "% causelog: data facts.pl\n" + RULES


def test_definitions_and_references_cross_files(tmp_path):
    desk = Desk(tmp_path, WITH_DATA.replace("\\+prod", "\\+pr§od"), facts=FACTS)
    assert desk.definitions() == [("facts", 1)]
    assert desk.references() == [("main", 3), ("main", 5), ("facts", 1)]


@pytest.mark.parametrize("text", ["% causelog: data fa§cts.pl", ":- consult(fa§cts)."])
def test_the_definition_of_a_file_name_is_the_file(tmp_path, text):
    assert Desk(tmp_path, text, facts=FACTS).definitions() == [("facts", 1)]


def test_an_open_buffer_counts_before_the_disk(tmp_path):
    desk = Desk(tmp_path, "", facts="a.")
    desk.open("facts.pl", "\n\na.")
    assert desk.type(":- [facts].\nb :- §a.").definitions() == [("facts", 3)]


def test_a_half_typed_call_finds_its_predicate(tmp_path):
    assert Desk(tmp_path, TRADE + "x :- im§p(A").definitions() == [("main", 2)]


def test_highlights_tell_heads_from_calls(tmp_path):
    desk = Desk(tmp_path, "a(X) :- b(X).\nb(a).\nc :- §a(1).\nc :- a(1).")
    places = navigation.highlights(desk.project, desk.offset)
    assert [place.defines for place in places] == [True, False, False]
    assert lines(places) == [("main", 1), ("main", 3), ("main", 4)]


def roles(desk):
    text = desk.file.source.text
    found = coloured(desk.project, 0, len(text))
    return {text[span.start : span.end]: role for span, role, _ in found}


def test_colours_tell_the_roles_apart(tmp_path):
    desk = Desk(tmp_path, WITH_DATA + "query(trades(c1)).", facts=FACTS).analyse()
    expected = {"need": "random", "imp": "random", "trades": "definition", "neg_prod": "internal"}
    assert roles(desk) == expected | dict.fromkeys(["country", "product", "prod"], "external")


def test_a_data_file_takes_its_colours_from_its_program(tmp_path):
    desk = Desk(tmp_path, "need(c1,p). country(c1).", "facts.pl")
    desk.open("main.pl", WITH_DATA)
    assert roles(desk.analyse()) == {"need": "random", "country": "external"}


SHAPED = """\
% one
% two
:- begin_lpad.
a:0.5; b:0.5 :-
    c(X),  % three
    d(X).  % four
c(1).
c(2).
d(1).
:- end_lpad.
/* five
*/
begin(model(m)).
d(2).
end(model(m)).
"""


def test_symbols_and_folds(tmp_path):
    file = Desk(tmp_path, SHAPED).file
    symbols = [(str(symbol.predicate), symbol.clauses) for symbol in outline.symbols(file)]
    assert symbols == [("a/0", 1), ("b/0", 1), ("c/1", 2), ("d/1", 2)]
    folds = [(0, 1, True), (2, 9, False), (3, 5, False), (6, 7, False), (10, 11, True)]
    assert outline.folds(file) == [*folds, (12, 14, False)]


SCRAPS = [
    *"()[]{},.'\"%|\n ;/",
    *(":-", "::", "\\+", "need(", "X", "/*", "?- ", "query(", "0.5", "% causelog: random ", "<-"),
    *("country(c1).", "trades(A) :- imp(A,_).\n", "-->", "é", "\r", "-", "dynamic "),
]


@pytest.mark.parametrize("seed", seeds(15))
def test_every_feature_survives_any_edit_and_the_index_equals_a_fresh_one(tmp_path, seed):
    chance = random.Random(seed)
    text = TRADE + SHAPED
    desk = Desk(tmp_path, text).analyse()
    for _ in range(30):
        start = chance.randrange(len(text) + 1)
        before, after = text[:start] + chance.choice(SCRAPS), text[start + chance.randrange(6) :]
        text = before + after
        desk.type(f"{before}§{after}")
        desk.suggestions(), desk.definitions(), desk.references(), roles(desk)
        signature_help(desk.project, desk.offset), outline.folds(desk.file)
        with contextlib.suppress(RenameRefused):
            desk.renamed(chance.choice(["fresh", "Fresh"]))
        fresh = FileIndex(desk.document)
        fresh.refresh()
        assert desk.file.uses == fresh.uses
        assert filled(desk.file.constants) == filled(fresh.constants)


@pytest.mark.parametrize("line", [1, 3, 40, 98])
def test_the_index_follows_several_edits_between_two_requests(tmp_path, line):
    text = "".join(f"fact({number}).\n" for number in range(100))
    desk = Desk(tmp_path, text)
    text = text.replace(f"fact({line})", "early(a)")
    desk.document.change(Source(desk.document.path, text), 2)
    desk.type(text.replace("fact(70)", "late(a)"))
    counts = {symbol.predicate.name: symbol.clauses for symbol in outline.symbols(desk.file)}
    assert counts == {"fact": 98, "early": 1, "late": 1}


def filled(columns):
    return {slot: column for slot, column in columns.items() if column}
