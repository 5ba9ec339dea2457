"""The example files of `problog lfi` as data."""

import random

import pytest
from problog.learning.lfi import read_examples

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


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_one_complete_example_is_enough(mark, ending):
    text = f"{mark}---\nevidence(a).\n---\n{FULL}".replace("\n", ending)
    report = with_examples(COLLIDER, text).report
    assert (report.verdict, report.diagnostics) == ("verified", ())


@pytest.mark.parametrize(
    ("examples", "lacking"),
    [
        (["evidence(a). evidence(c).\n", "evidence(c).\n"], "b"),
        (["evidence(a). evidence(c).\n", "evidence(b). evidence(c).\n"], "b"),
        (["evidence(a). evidence(b). evidence(c,none).\n", ""], "c"),
    ],
    ids=["never", "never together", "none"],
)
def test_a_part_that_no_example_shows_in_full_is_blocked(examples, lacking):
    program = with_examples(COLLIDER, *examples)
    assert program.report.verdict == "blocked"
    assert f"the fullest lacks {lacking}." in reasons(program)


def test_a_hidden_part_leaves_the_others_standing():
    report = with_examples(COLLIDER + "0.5::d. 0.5::e :- d. 0.5::alone.", FULL, "").report
    assert [c.status == "blocked" for c in report.clauses if c.has_causes] == [False, False, True]


def test_noise_and_definitions_need_not_be_observed():
    text = "0.5::a. 0.4::b. 0.6::u. 0.3::c :- b. seen :- a. c :- seen, u."
    assert with_examples(text, FULL, "").report.verdict == "verified"
    assert with_examples("% causelog: noise u/0\n" + text, FULL, "").report.verdict == "verified"


@pytest.mark.parametrize(
    ("shown", "is_blocked"),
    [
        ("evidence(a).", False),
        ("evidence(\\+a). evidence(\\+z).", False),
        ("evidence(\\+a).", True),
    ],
)
def test_a_disjunction_is_observed_once_its_value_is_known(shown, is_blocked):
    text = "0.5::a; 0.2::z. 0.4::b. 0.6::c :- a. 0.3::c :- b."
    report = with_examples(text, shown + " evidence(b). evidence(c).\n", "").report
    assert (report.verdict == "blocked") == is_blocked


def test_a_continuous_variable_counts_as_hidden():
    text = "a:0.5. b:0.4. x(X):gaussian(X,0,1) :- a. c:0.5 :- b, x(X), X > 0."
    assert "the fullest lacks x." in reasons(with_examples(text, FULL, ""))


def test_individuals_of_different_examples_make_no_symmetry():
    text = "0.5::storm. 0.7::late(T) :- storm."
    first, second = (f"evidence(storm). evidence(late({train})).\n" for train in ("t1", "t2"))
    assert with_examples(text, first, first).report.verdict == "undetermined"
    assert with_examples(text, first, second).report.verdict == "blocked"
    assert with_examples(text, first + second, first).report.verdict == "verified"


@pytest.mark.parametrize(
    ("copies", "hides", "words"),
    [(False, False, "passed"), (True, False, "failed"), (True, True, "cannot be tested on 1 ")],
)
def test_the_independence_test_takes_no_hidden_atom_for_false(copies, hides, words):
    draw, examples = random.Random(0), [FULL]
    for _ in range(400):
        a = draw.choice(["true", "false"])
        b = "none" if hides else a if copies else draw.choice(["true", "false"])
        examples.append(f"evidence(a,{a}). evidence(b,{b}).\n")
    text = "% causelog: random a/0, b/0\n0.6::c :- a.\n0.3::c :- b.\n"
    clause = with_examples(text, *examples).report.clauses[0]
    assert (clause.status == "blocked") == copies
    assert words in " ".join(clause.explanation.reasons + clause.explanation.assumptions)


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
