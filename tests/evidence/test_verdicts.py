"""Verdicts on data whose true graph is known."""

import random

import numpy as np
import pytest

import causelog
from causelog.diagnostics import with_edits
from causelog.limits import Limits
from causelog.prose import plain
from corpus import CORPUS, needs_corpus
from expectations import check_program
from support import seeds, snapshot

COLLIDER = "0.5::a. 0.5::b. 0.1::c. 0.6::c :- a. 0.5::c :- b.\n"
CASES = sorted((CORPUS.parent / "cases/observations").glob("*.pl")) if CORPUS else []


class Coins:
    def __init__(self, rows, seed=0):
        self._random, self._rows = np.random.default_rng(seed), rows

    def __call__(self, chance):
        return self._random.random(self._rows) < chance


def collider(coin):
    a, b = coin(0.5), coin(0.5)
    return {"a": a, "b": b, "c": coin(0.1) | a & coin(0.6) | b & coin(0.5)}


def as_csv(columns):
    cells = (
        np.asarray(column * 1 if column.dtype == bool else column) for column in columns.values()
    )
    rows = (",".join(map(str, row)) for row in zip(*cells, strict=True))
    return "\n".join([",".join(f'"{name}"' for name in columns), *rows])


def checked(text, columns, **options):
    return snapshot(text, {"rows.csv": as_csv(columns)}, observations=["rows.csv"], **options)


def evidence(program):
    return [clause.evidence for clause in program.report.clauses if clause.edges]


def warnings(program):
    return [d for d in program.report.diagnostics if d.severity == "warning"]


def blanked(column, rows):
    return np.where(rows, "", column * 1)


@needs_corpus
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_tables_beside_the_corpus(path):
    check_program(path)


def test_no_report_says_verified_before_the_rows_are_weighed():
    early, *_, last = checked(COLLIDER, collider(Coins(2000))).reports()
    assert (early.verdict, last.verdict) == ("inconclusive", "verified")
    assert {clause.status for clause in early.clauses} == {"base-rate", "inconclusive"}


def test_an_edit_gives_the_report_of_a_cold_check():
    columns = collider(coin := Coins(2000))
    columns["d"] = coin(0.2 + 0.6 * columns["c"])
    previous = None
    for more in "0.2::d. 0.75::d :- c.", "0.5::d.", "0.5::d. 0.3::c :- d.", "0.2::d. 0.5::d :- a.":
        previous = checked(COLLIDER + more, columns, previous=previous)
        assert previous.report == checked(COLLIDER + more, columns).report


def test_the_estimated_number_of_rows_decides():
    (world,) = checked(COLLIDER, collider(Coins(60))).weighing.worlds
    needed = max(kind.found.rows_needed for kind in world.kinds)
    assert 60 < needed < 3000
    assert checked(COLLIDER, collider(Coins(2 * needed))).report.verdict == "verified"


def test_the_fix_for_a_missing_cause_verifies_the_program():
    text = "0.5::a. 0.5::b.\n0.325::c.\n0.6::c :- a.\n"
    columns = collider(Coins(3000))
    program = checked(text, columns)
    (warning,) = warnings(program)
    assert (program.report.verdict, warning.code) == ("contradicted", "missing-cause")
    fixed = checked(with_edits(text, warning.fixes[0].edits), columns)
    assert (fixed.report.verdict, warnings(fixed)) == ("verified", [])


def test_the_fix_for_a_reversed_edge_removes_the_contradiction():
    coin = Coins(4000)
    is_set, a = coin(0.5), coin(0.5)
    columns = {"a": a, "b": coin(0.2 + 0.6 * a), "do": np.where(is_set, "a", "")}
    columns["a"] = np.where(is_set, a | coin(0.6), a) == 1
    columns["b"] = coin(0.2 + 0.6 * columns["a"])
    text = "0.5::b.\n0.8::a :- b.\n0.2::a :- \\+b.\n"
    program = checked(text, columns)
    assert program.report.verdict == "contradicted"
    fixed = checked(with_edits(text, program.report.clauses[-1].fixes[0].edits), columns)
    assert (evidence(fixed), warnings(fixed)) == (["supported"] * 2, [])


@pytest.mark.parametrize(("weight", "found"), [(0.02, "inconclusive"), (0.5, "contradicted")])
def test_an_absent_edge_is_contradicted_only_if_the_data_would_show_it(weight, found):
    coin = Coins(1000)
    program = checked(f"0.5::a. 0.3::b. {weight}::b :- a.", {"a": coin(0.5), "b": coin(0.3)})
    assert evidence(program) == [found]


@pytest.mark.parametrize("seed", seeds(3))
def test_a_wide_noisy_or_is_not_contradicted_for_being_a_large_table(seed):
    coin = Coins(1500, seed)
    causes = {f"x{n}": coin(0.15) for n in range(9)}
    effect = np.any([coin(0.05), *(cause & coin(0.7) for cause in causes.values())], axis=0)
    text = "0.05::y." + "".join(f" 0.15::{name}. 0.7::y :- {name}." for name in causes)
    assert checked(text, causes | {"y": effect}).report.verdict != "contradicted"


def test_blanks_that_depend_on_an_effect_do_not_link_its_causes():
    columns = collider(coin := Coins(20_000, seed=2))
    columns["d"] = blanked(coin(0.5), ~columns["c"] & coin(0.9))
    program = checked(COLLIDER + "0.5::d.", columns)
    assert (program.report.verdict, warnings(program)) == ("verified", [])
    assert "missing at random" in " ".join(program.report.explanation.assumptions)


def test_a_variable_with_very_many_values_is_not_ruled_out_as_a_common_cause():
    columns = collider(coin := Coins(3000))
    noise = np.random.default_rng(1).integers(40, size=3000)
    columns["kind"] = np.where(coin(0.5), noise, noise % 10 * 4 + 2 * columns["a"] + columns["c"])
    kinds = "; ".join(f"0.025::kind({value})" for value in range(40))
    clause = checked(f"{COLLIDER}{kinds}.", columns).report.clauses[3]
    assert clause.status == "inconclusive"
    assert "too many values" in clause.explanation.reasons[0]


def test_a_symmetry_rules_out_rivals():
    coin = Coins(1000)
    storm = coin(0.4)
    columns = {"storm": storm} | {f"late({t})": coin(0.1) | storm & coin(0.6) for t in "xy"}
    text = (
        "train(x). train(y). 0.4::storm. 0.1::late(T) :- train(T). 0.6::late(T) :- train(T), storm."
    )
    assert evidence(checked(text, columns)) == ["supported"]
    assert evidence(checked(text + " fast(x).", columns)) == ["inconclusive"]


def test_same_direction_carries_support_to_a_parallel_edge():
    coin = Coins(2000)
    columns = {f"{name}(1)": column for name, column in collider(coin).items()}
    columns["a(2)"] = coin(0.5)
    columns["c(2)"] = coin(0.1) | columns["a(2)"] & coin(0.6)
    text = "n(1). n(2). 0.5::a(N) :- n(N). 0.5::b(1). 0.1::c(N) :- n(N). 0.5::c(1) :- b(1).\n"
    text += "0.6::c(N) :- a(N).\n"
    assert evidence(checked(text, columns)) == ["supported", "inconclusive"]
    report = checked(text + "% causelog: same-direction", columns).report
    assert report.verdict == "verified" and report.explanation.headline.endswith("given line 3.")


def test_beside_a_hidden_common_cause_only_a_randomized_cause_is_supported():
    coin = Coins(4000)
    offer, hidden = coin(0.5), coin(0.5)
    takes = coin(0.1) | offer & coin(0.5) | hidden & coin(0.4)
    columns = {"offer": offer, "takes": takes, "well": hidden & coin(0.5) | takes & coin(0.5)}
    text = """0.5::offer. 0.5::h. 0.1::takes. 0.5::takes :- offer. 0.4::takes :- h.
    0.5::well :- h. 0.5::well :- takes.\n"""
    assert set(evidence(checked(text, columns))) == {"inconclusive"}
    program = checked(text + "% causelog: randomized offer/0", columns)
    assert evidence(program) == ["supported", "inconclusive"]
    assert "missing-cause" not in [warning.code for warning in warnings(program)]


PEOPLE = """0.5::a(P) :- person(P). 0.5::b(P) :- person(P). 0.1::c(P) :- person(P).
0.6::c(P) :- a(P).\n"""


def test_individuals_are_pooled():
    columns = {"person": np.arange(1500), **collider(Coins(1500))}
    assert checked(PEOPLE + "0.5::c(P) :- b(P).", columns).report.verdict == "verified"
    assert "missing-cause" in [warning.code for warning in warnings(checked(PEOPLE, columns))]


def test_a_fact_about_the_individual_is_no_unseen_confounder():
    coin = Coins(1500)
    rich, b = coin(0.5), coin(0.5)
    columns = {"person": np.arange(1500), "a": coin(0.1 + 0.8 * rich), "b": b}
    columns["c"] = coin(0.1) | rich & coin(0.6) | b & coin(0.5)
    text = PEOPLE + "0.5::c(P) :- b(P).\n"
    assert evidence(checked(text, columns))[0] == "supported"
    text += "".join(f"rich({person}). " for person in np.flatnonzero(rich))
    assert evidence(checked(text, columns))[0] == "contradicted"


@pytest.mark.parametrize("is_backwards", [False, True])
def test_a_network_of_friends_is_pooled(is_backwards):
    size, random = 3000, np.random.default_rng(0)
    friends, coin = random.integers(size, size=(3, size)), Coins(size, 1)
    stress = coin(0.3)
    smokes = coin(0.1) | np.any([stress[own] & coin(0.6) for own in friends], axis=0)
    if is_backwards:
        smokes, stress = coin(0.3), coin(0.1)
        for own in friends:
            stress[own[smokes & coin(0.6)]] = True
    text = "0.3::stress(P) :- person(P). 0.1::smokes(P) :- person(P).\n"
    text += "0.6::smokes(P) :- friend(P,Q), stress(Q).\n"
    text += "".join(f"friend({p},{q}).\n" for own in friends for p, q in enumerate(own) if p != q)
    program = checked(text, {"person": np.arange(size), "stress": stress, "smokes": smokes})
    assert (evidence(program) == ["supported"]) != is_backwards


@needs_corpus
def test_uw_cse_gets_evidence_within_the_default_limits():
    text = (CORPUS / "liftcover/uwcselearn.pl").read_text(encoding="utf-8")
    program = snapshot("% causelog: random publication/2\n" + text)
    (clause,) = (clause for clause in program.report.clauses if clause.edges)
    assert clause.evidence != "none" and "pooled neighbourhoods" in clause.explanation.reasons[0]
    assert "base rate of publication/2 is about 0.0" in plain(
        " ".join(program.report.explanation.reasons)
    )


def test_chance_links_among_many_columns_contradict_no_true_program():
    draw = random.Random(1)
    text = "0.5::v0. 0.5::v1.\n" + "".join(
        f"0.2::v{n}. 0.6::v{n} :- v{draw.randrange(n - 1)}, \\+v{n - 1}.\n" for n in range(2, 120)
    )
    program = checked(text, causelog.loads(text).sample(100, seed=1), limits=Limits(seconds=100))
    assert not program.weighing.obstacle
    assert program.report.verdict == "inconclusive"
