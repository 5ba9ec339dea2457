"""`causelog effect`, as a user runs it."""

import csv
import random
from collections import Counter
from itertools import combinations

import pytest

from corpus import CORPUS, needs_corpus
from support import causelog, seeds

CONFOUNDED = """% causelog: hidden h/0
0.4::h. 0.5::z. 0.1::x. 0.1::y.
0.6::x :- z. 0.5::x :- h. 0.3::y :- x. 0.4::y :- h.
"""
DOSES = """% causelog: randomized dose/1
0.3::dose(none); 0.3::dose(low); 0.4::dose(high).
0.2::well :- dose(none). 0.5::well :- dose(low). 0.6::well :- dose(high).
"""
PAIR = "0.5::x. 0.7::y :- x. 0.4::y :- \\+x.\n"


@pytest.fixture
def effect(tmp_path):
    def run(text, *arguments):
        (tmp_path / "main.pl").write_text(text, "utf-8")
        return causelog("effect", tmp_path / "main.pl", *arguments)

    return run


@pytest.fixture
def reply(effect):
    return lambda *arguments: effect(*arguments, "--format", "json").json()


def test_the_range_is_that_of_the_rivals(reply):
    found = reply(PAIR, "x", "y")
    assert (found["difference"], found["ratio"]) == pytest.approx((0.3, 1.75))
    assert found["trust"] == "unverified" and found["rival_range"] == pytest.approx([0, 0.3])


def test_what_is_not_identified_says_so_first(effect, reply):
    assert effect(CONFOUNDED, "x", "y").out.startswith("Not identified")
    found = reply(CONFOUNDED, "x", "y")
    assert (found["identification"], found["instrument"], found["rival_range"]) == (
        "none",
        "z",
        None,
    )


@pytest.mark.parametrize(
    ("program", "cause", "identification"),
    [
        (CONFOUNDED, "h", "none"),
        (CONFOUNDED + "y2 :- h.", "y2", "none"),
        (PAIR + "0.0::w.", "w", "none"),
        ("0.5::z. 0.6::x :- z. 0.3::y :- x. 0.4::y :- z.", "x", "none"),  # No x without z.
        ("0.5::y. 0.6::x :- y. 0.1::x.", "x", "formula"),
        (
            "% causelog: noise n/0\n0.5::n. 0.1::x. 0.6::x :- n. 0.3::y :- x. 0.4::y :- n.",
            "x",
            "none",
        ),
        ("0.3::x; 0.3::y. 0.2::x. 0.2::y :- x.", "x", "none"),
        ("0.5::x. 0.5::w :- x. 0.5::w :- y. 0.5::y :- w.", "x", "adjustment"),
        ("0.5::x. 0.5::x :- y. 0.5::y :- x. 0.1::y.", "x", "none"),
        ("0.5::x. 0.5::z. 0.5::m :- x. y :- m, z.", "x", "adjustment"),
    ],
)
def test_identification(reply, program, cause, identification):
    found = reply(program, cause, "y")
    assert found["identification"] == identification
    assert found["trust"] == "unverified" or identification != "none"


def test_two_values_of_one_variable(effect, reply):
    found = reply(DOSES, "dose(high)", "well", "--versus", "dose(low)")
    assert found["difference"] == pytest.approx(0.1) and found["trust"] == "verified"
    assert reply(DOSES, "dose(high)", "well")["trust"] == "unverified"
    assert "versus" in effect(DOSES, "dose(high)", "well").out


def test_the_evidence_of_the_file_plays_no_part(reply):
    found = reply(PAIR + "evidence(y).", "x", "y")
    assert found["difference"] == pytest.approx(0.3) and "evidence" in found["notes"][0]


def test_a_ratio_without_a_baseline_is_undefined(reply):
    assert reply("0.5::x. 0.7::y :- x.", "x", "y")["ratio"] is None


@pytest.mark.parametrize(
    "arguments",
    [
        ["well", "well"],
        ["dose(X)", "well"],
        ["dose(low),well", "well"],
        ["dose(low)", "dose(high)"],
        ["dose(low)", "wel"],
        ["dose(low)", "well", "--versus", "dose(low)"],
    ],
)
def test_a_wrong_question_is_refused(effect, arguments):
    run = effect(DOSES, *arguments)
    assert run.status and run.err and not run.out


def test_no_positive_program_has_a_formula_that_misses_its_number(reply):
    """A formula that gave another number would be dropped, for a reason that cannot apply here."""
    kinds = Counter()
    for seed in seeds(25):
        draw = random.Random(seed)
        edges = [pair for pair in combinations("axmy", 2) if draw.random() < 0.4]
        edges += [(h, v) for h in ("h(1)", "h(2)") for v in draw.sample("axmy", 2)]
        rules = [*"axmy", "h(1)", "h(2)", "m :- x", "y :- m", *(f"{b} :- {a}" for a, b in edges)]
        text = "".join(f"0.{draw.randint(11, 89)}::{rule}.\n" for rule in rules)
        found = reply("% causelog: hidden h/1\n" + text, "x", "y")
        assert not any("never occurs" in note for note in found["notes"]), text
        kinds[found["identification"]] += 1
    assert len(kinds) >= 3, kinds


@needs_corpus
@pytest.mark.parametrize(
    ("name", "columns", "pragma"),
    [
        ("nhefs", ["old", "female", "quit", "death"], "order old/0, female/0 < quit/0 < death/0"),
        ("incentive_trial", ["incentive", "got_result"], "randomized incentive/0"),
    ],
)
def test_real_tables_give_what_standardisation_gives(reply, name, columns, pragma):
    table = CORPUS.parent / "cases" / "observations" / f"{name}.csv"
    lines = table.read_text("utf-8").splitlines()
    rows = [tuple(int(row[column]) for column in columns) for row in csv.DictReader(lines)]
    expected = 0
    for stratum, size in Counter(row[:-2] for row in rows).items():
        for cause, sign in (1, 1), (0, -1):
            effects = [row[-1] for row in rows if row[:-1] == (*stratum, cause)]
            expected += sign * size / len(rows) * sum(effects) / len(effects)
    text = f"% causelog: {pragma}\n" + "".join(f"0.2::{column}.\n" for column in columns)
    text += "".join(f"0.1::{b} :- {a}.\n" for a, b in combinations(columns, 2) if b in columns[-2:])
    found = reply(text, *columns[-2:], "--observations", table)
    assert found["variables"] == columns[:-2]
    low, high = found["estimate"]["difference_interval"]
    assert low < found["estimate"]["difference"] == pytest.approx(expected, abs=1e-12)
    assert expected < high
