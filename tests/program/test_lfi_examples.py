"""The example files of `problog lfi` as data."""

import random

import pytest
from problog.learning.lfi import read_examples

from causelog.fitting.observations import MISSING, state_of
from causelog.values import show_atom
from support import causelog, codes, seeds, snapshot

COLLIDER = "0.5::a. 0.4::b.\n0.6::c :- a.\n0.3::c :- b.\n"
FULL = "evidence(a,true).\nevidence(b,false).\nevidence(c,true).\n"


def with_examples(text, *examples, separator="-----\n"):
    return snapshot(text, files={"runs.ev": separator.join(examples)}, data=["runs.ev"])


def reasons(program):
    return " ".join(program.report.explanation.reasons).replace("\x02", "")


@pytest.mark.parametrize("seed", seeds(30))
def test_they_are_read_as_problog_reads_them(seed, tmp_path):
    draw = random.Random(seed)
    forms = ["evidence({},true).", "evidence({}, false).", "evidence({}).", "evidence(\\+{})."]
    forms += ["observe({}).", "evidence({},none).", "% evidence({})."]
    atoms = ["a", "b(1)", "b(2)", "c(f(g(x)),[1,2])"]
    lines = [draw.choice(["", "---", "% runs"]), "evidence(first)."]
    for _ in range(draw.randint(1, 5)):
        lines.append(draw.choice(["---", "  --------", "--- next", "---evidence(lost)."]))
        lines += [draw.choice(forms).format(a) for a in draw.sample(atoms, draw.randint(0, 4))]
    path = tmp_path / "runs.ev"
    path.write_text(text := "\n".join(lines))
    theirs = [
        {str(atom).replace(" ", ""): value for atom, value in example if value is not None}
        for example in read_examples(path)
    ]
    (database,) = with_examples("", text).program.databases
    ours = [
        {show_atom(predicate.name, row): value for (predicate, row), value in example.items()}
        for example in database.interpretations
    ]
    assert ours == list(filter(None, theirs))


def runs(count, blank=()):
    draw = random.Random(0)
    for _ in range(count):
        a, b = draw.random() < 0.5, draw.random() < 0.4
        c = (a and draw.random() < 0.6) or (b and draw.random() < 0.3)
        truths = {"a": str(a), "b": str(b), "c": str(c)} | dict.fromkeys(blank, "none")
        yield "".join(f"evidence({atom},{truth.lower()}).\n" for atom, truth in truths.items())


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_examples_are_the_rows_that_decide(mark, ending):
    text = "---\n".join([mark, "evidence(a).\n", *runs(600)]).replace("\n", ending)
    report = with_examples(COLLIDER, text).report
    assert (report.verdict, report.diagnostics) == ("verified", ())


def test_one_example_verifies_nothing():
    assert with_examples(COLLIDER, FULL, "").report.verdict == "inconclusive"


def test_causes_that_no_example_shows_together_are_not_taken_for_false():
    program = with_examples(COLLIDER, *runs(300, blank="a"), *runs(300, blank="b"))
    assert program.report.verdict == "inconclusive"
    assert "no row observes all the variables" in reasons(program)


def test_a_variable_that_no_example_shows_is_hidden():
    model = with_examples(COLLIDER, *runs(5, blank="b")).examination.examined[0].verification.model
    assert list(map(model.show, model.hidden)) == ["b"]


@pytest.mark.parametrize(
    ("shown", "state"),
    [
        ("evidence(z).", "z"),
        ("evidence(\\+a). evidence(\\+z).", "(none)"),
        ("evidence(\\+a).", None),
    ],
)
def test_a_disjunction_is_observed_once_its_value_is_known(shown, state):
    program = with_examples("0.5::a; 0.2::z.", shown + "\n", "")
    model, (matched,) = program.examination.examined[0].verification.model, program.matched
    (cell,) = matched.observations.column(model.nodes[0]).tolist()
    assert state == (None if cell == MISSING else model.show_state(model.nodes[0], state_of(cell)))


@pytest.mark.parametrize(
    "line", ["evidence(a(X)).", "a.", "evidence(a) :- b.", "0.5::evidence(a)."]
)
def test_anything_but_ground_evidence_blocks_the_verdict(line):
    report = with_examples(COLLIDER, FULL, line).report
    assert (report.verdict, [d.code for d in report.diagnostics]) == ("blocked", ["unsupported"])


def test_dashes_in_a_program_are_no_separator():
    assert codes("0.5::a.\n-----\nevidence(a).\n") == ["syntax-error"]
    assert len(snapshot("evidence(a).\n/*\n-----\n*/\n0.5::a.\n").program.requests) == 1


def test_examples_condition_no_query_and_are_not_reformatted(tmp_path):
    model, runs = tmp_path / "model.pl", tmp_path / "runs.pl"
    model.write_text(COLLIDER + "query(a).")
    runs.write_text(text := "evidence( a ).\n\n\n\n---\nevidence(b).")
    answer = causelog("query", model, "--data", runs, "--format", "json").json()["results"][0]
    assert answer["probability"] == pytest.approx(0.5)
    assert (causelog("format", runs).status, runs.read_text()) == (0, text)
