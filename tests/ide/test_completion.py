import pytest

from causelog.ide.language.completion import MOST_SUGGESTIONS, complete
from causelog.ide.language.signatures import signature_help
from ide.typing_desk import FACTS, RULES, TRADE, Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path, TRADE).analyse()


@pytest.mark.parametrize(
    "typed",
    [
        "ne§",
        "0.5::ne§",
        "0.5::x; 0.2::ne§",
        "x :- ne§",
        "x :- country(C), \\+ne§.",
        "x :-\n    country(C),\n    ne§",
        "x :- (country(C) ; ne§",
        "x :- findall(C, ne§",
        "query(ne§)",
        "evidence(\\+ne§",
        "modeb(*, ne§",
        ":- dynamic ne§",
        "% causelog: random ne§",
        "% causelog: noise imp/2, ne§",
        "% causelog: order imp/2 <ne§",
        "% causelog: hidden ne§",
        "% causelog: observed ne§",
        "% causelog: randomized ne§",
        "% causelog: time imp(_,T), ne§",
    ],
)
def test_predicates_come_with_their_arity(desk, typed):
    for text in TRADE + typed, f"{RULES}{typed}\n{FACTS}", f"{typed}\n{TRADE}":
        assert desk.type(text).labels()[:2] == ["need/2", "neg_prod/2"]


def test_a_predicate_brings_its_arguments_unless_they_are_there(desk):
    [need] = desk.type(TRADE + "x :- nee§").suggestions()
    assert (need.text, need.parameters, need.detail) == ("need", ("C", "P"), "random")
    assert desk.type(TRADE + "x :- cou§").suggestions()[0].parameters == ("Country",)
    assert desk.type(TRADE + "x :- nee§(A,B).").suggestions()[0].parameters == ()
    assert desk.type(TRADE + ":- table nee§").suggestions()[0].text == "need/2"


def test_built_ins_suit_their_place(desk):
    assert "findall/3" in desk.type(TRADE + "x :- fi§").labels()
    assert desk.type(TRADE + "fi§").labels() == []
    assert desk.type(TRADE + "qu§").labels() == ["query/1"]


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("query(need(§", {"c1", "c2", "'New Zealand'"}),
        ("query(need(c1,§)).", {"p", "q"}),
        ("query(imp(c1, c§", {"c1", "c2"}),
        ("query(product(§)).", {"p", "q"}),
        ("prod(c§)", {"c1", "c2"}),
        ("query(trades('Ne§", {"'New Zealand'"}),
        ("x(Who) :- product(§", {"Who", "p", "q"}),
        ("x(Who, What, _) :- product(Wh§", {"Who", "What"}),
        ("evidence(trades(c1), §", {"true", "false"}),
        ("0.§", set()),
        (":- dynamic huge/99999999.\nx :- hu§", set()),
        ("% ne§", set()),
        ("/* x :- ne§ */", set()),
    ],
)
def test_arguments_are_of_the_right_sort(desk, typed, labels):
    assert set(desk.type(TRADE + typed).labels()) == labels


def test_the_whole_word_is_replaced(desk):
    text = TRADE + "query(trades('Ne§w'))."
    start, end, _ = complete(desk.type(text).project, desk.offset)
    assert desk.file.source.text[start:end] == "'New'"


def test_constants_come_from_data_files_and_follow_their_changes(tmp_path):
    text = "% causelog: data facts.pl\n" + RULES
    desk = Desk(tmp_path, text, facts=FACTS).analyse()
    assert desk.type(text + "query(need(c§").labels() == ["c1", "c2"]
    (tmp_path / "facts.pl").write_text("country(chad).")
    assert desk.type(text + "query(need(c§").labels() == ["chad"]


def test_a_long_list_is_cut_but_typing_finds_any_member(tmp_path):
    facts = "".join(f"person(p{number}).\n" for number in range(1000))
    assert len(Desk(tmp_path, facts + "query(person(§").labels()) == MOST_SUGGESTIONS
    assert Desk(tmp_path, facts + "query(person(p999§").labels() == ["p999"]


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("% cau§", "causelog: data"),
        ("% causelog: §", "random"),
        ("a. % causelog: ignore cycle, tri§", "triangle"),
        ("% causelog: level triangle §", "error"),
        ("% causelog: data f§", "facts.pl"),
        ("% causelog: observations f§", "facts.pl"),
        ("% causelog: same§", "same-direction"),
    ],
)
def test_pragmas(tmp_path, typed, label):
    assert label in Desk(tmp_path, typed, facts="").labels()


@pytest.mark.parametrize(
    ("typed", "name", "position"),
    [
        ("x :- need(§", "need", 0),
        ("x :- need(f(a,b), §", "need", 1),
        ("x :- need([a,b§], c).", "need", 0),
        ("x :- need('a,b'§", "need", 0),
        ("query(imp(c1,§)).", "imp", 1),
        ("x :- findall(A, need(A,B), §", "findall", 2),
    ],
)
def test_signature_help_follows_the_argument(desk, typed, name, position):
    found = signature_help(desk.type(TRADE + typed).project, desk.offset)
    assert (found.signatures[found.chosen].name, found.position) == (name, position)


def test_signature_help_names_sorts_and_chooses_an_arity_that_fits(desk):
    found = signature_help(desk.type(TRADE + "need(a).\nx :- need(a,§").project, desk.offset)
    assert found.signatures[found.chosen].parameters == ["C: country", "P: product"]
    assert signature_help(desk.type(TRADE + "x :- need(a,b)§").project, desk.offset) is None
