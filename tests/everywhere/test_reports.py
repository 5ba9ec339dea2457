"""What users see: witnesses, quick fixes, statuses and their explanations."""

import subprocess
import sys

import pytest
from problog import get_evaluatable
from problog.program import PrologString

from causelog.prose import plain
from every_database import completed, diagnostic, fixed, witness_of
from support import snapshot

SMOKERS = "0.3::smokes(X) :- person(X).\n0.4::smokes(X) :- friend(X,Y), smokes(Y).\n"
FRIENDS = "person(ann). person(bob). friend(ann,bob).\n"
PARENTS = "0.5::a(Y) :- r(_,Y).\n0.7::b(X) :- a(Y), r(X,Y).\n"
TWO_PARENTS = "r(x,y1). r(x,y2).\n"


def titles(text, fault):
    return [plain(fix.title) for fix in diagnostic(completed(text), fault).fixes]


def last_clause(text):
    clause = [c for c in completed(text).clauses if c.has_causes][-1]
    return clause.status, plain(" ".join(clause.explanation.reasons))


def test_witnesses_are_smallest():
    report = completed(SMOKERS)
    assert witness_of(diagnostic(report, "cycle")) == "person(person1). friend(person1,person1)."
    assert witness_of(diagnostic(report, "triangle")).count(".") == 4
    assert witness_of(diagnostic(completed(SMOKERS + ":- friend(X,X)."), "cycle")).count(".") == 3


def test_the_severity_depends_on_having_a_database():
    assert diagnostic(completed(SMOKERS), "cycle").severity == "warning"
    assert diagnostic(completed(SMOKERS + FRIENDS), "cycle").severity == "information"


def test_a_fault_on_this_database_is_not_reported_twice():
    report = completed(SMOKERS + FRIENDS + "friend(bob,ann).")
    assert report.properties["acyclic_everywhere"] == "fails"
    assert diagnostic(report, "cycle") is None


def test_names_stay_out_of_the_solver():
    name = "'x). #script (python) #end.'"
    text = SMOKERS.replace("friend", name).replace("person(X)", f"{name}({name},X)")
    found = diagnostic(completed(text), "cycle")
    assert completed(text + witness_of(found)).properties["acyclic"] == "fails"
    assert completed(fixed(text, found.fixes[0])).properties["acyclic_everywhere"] == "holds"


def test_each_kind_of_fix():
    assert titles(SMOKERS, "cycle") == ["Require that friend/2 has no cycle"]
    one_step = "0.5::a(X) :- n(X).\n0.5::b(X) :- a(X).\n0.5::c(X,Y) :- e(X,Y), a(X), b(Y).\n"
    assert titles(one_step, "triangle")[0] == "Require that e(X,X) never holds"
    acyclic = fixed(SMOKERS, diagnostic(completed(SMOKERS), "cycle").fixes[0])
    assert "Require that each X has at most one Y with friend(X,Y)" in titles(acyclic, "triangle")


def test_two_relations_are_acyclic_together():
    text = "0.3::g(X) :- p(X).\n0.4::g(X) :- mother(X,Y), g(Y).\n0.4::g(X) :- father(X,Y), g(Y).\n"
    assert titles(text, "cycle") == ["Require that mother/2 and father/2 together have no cycle"]


def test_no_fix_is_offered_that_this_database_breaks():
    assert titles(SMOKERS + "person(ann). friend(cat,dan). friend(dan,cat).", "cycle") == []


@pytest.mark.parametrize("facts", [FRIENDS, "person(ann)."])
def test_problog_still_runs_the_fixed_file(facts):
    text = SMOKERS + facts + "\nquery(smokes(ann))."
    after = fixed(text, diagnostic(completed(text), "triangle").fixes[0])
    (probability,) = get_evaluatable().create_from(PrologString(after)).evaluate().values()
    assert probability == pytest.approx(0.384 if facts == FRIENDS else 0.3)
    assert completed(after).properties["triangle_free_everywhere"] == "holds"


def test_declaring_a_predicate_does_not_make_the_proof_vacuous():
    assert diagnostic(completed(SMOKERS + "friend(_,_) :- fail."), "cycle")


def test_a_fix_stays_inside_a_cplint_block():
    text = f":- use_module(library(pita)).\n:- begin_lpad.\n{SMOKERS}{FRIENDS}:- end_lpad.\n"
    after = fixed(text, diagnostic(completed(text), "cycle").fixes[0])
    assert after.endswith(":- friend_chain(X,X).\n:- end_lpad.\n")
    assert completed(after).properties["acyclic_everywhere"] == "holds"


LEARNED = "s(X):0.4 :- e(X,Y), s(Y)"
LEARNER = ":- use_module(library(slipcover)).\n:- sc.\n"
EXAMPLE = "begin(model(m)).\ne(a,b).\ns(a).\nend(model(m)).\n"


@pytest.mark.parametrize(
    "layout",
    [
        f"P = [({LEARNED})]. % no line break",
        f":- begin_lpad. {LEARNED}. :- end_lpad.\r\n",
        f"{LEARNER}in([({LEARNED})]).\n{EXAMPLE}",
        f"{LEARNER}:- begin_in.\n{LEARNED}.\n:- end_in.\n{EXAMPLE}",
        f"{LEARNER}{LEARNED}.\n{EXAMPLE}",
    ],
)
def test_a_fix_takes_effect_in_each_layout(layout):
    text = "% causelog: random s/1\n" + layout
    (fix,) = diagnostic(completed(text), "cycle").fixes
    assert completed(fixed(text, fix)).properties["acyclic_everywhere"] == "holds"


def test_only_a_change_of_the_rules_recomputes(monkeypatch):
    before = SMOKERS.replace("smokes(Y).", "smokes(Y), age(Y,_).") + FRIENDS + "age(bob,3)."
    after = "% a comment\nperson(cat).\n" + before.replace("0.4", "0.45")
    first, from_scratch = snapshot(before), completed(after)
    assert diagnostic(first.report, "cycle")
    monkeypatch.delattr("causelog.lifted.answers.Theory")
    assert completed(after, previous=first) == from_scratch
    monkeypatch.undo()
    without_chance = completed(after.replace("0.45", "0"), previous=first)
    assert without_chance.properties["acyclic_everywhere"] == "holds"


def test_the_other_diagnostics_come_first():
    first, *_, last = snapshot(SMOKERS).reports()
    assert diagnostic(last, "cycle") and not diagnostic(first, "cycle")


def test_a_verified_clause_is_raised_with_its_proof():
    status, reasons = last_clause(PARENTS + TWO_PARENTS)
    assert status == "verified-everywhere"
    assert "a(Y) has a variable, Y, that the head lacks" in reasons
    assert "No legal database gives a cycle" in reasons


@pytest.mark.parametrize(
    ("addition", "missed"),
    [
        ("i(X) :- r(X,k).", "line 4 uses the constant k"),
        ("i(X) :- r(X,Y), X \\= Y.", "line 4 uses \\="),
        ("i(X,X) :- r(X,_).", "line 4 repeats a variable in its head"),
        ("1.0::c :- n(X), a(X).", "line 4 has probability 1"),
        ("d(X) :- a(X). 0.5::c :- n(X), d(X).", "a definition among its causes"),
        ("0.5::c; 0.2::d. 0.5::g :- n(_), c.", "an annotated disjunction among its causes"),
        ("0.5::c(X) :- n(X). 0.5::c(X) :- e(X,Y), c(Y).", "Some legal database gives a cycle"),
    ],
)
def test_the_missed_condition_is_named(addition, missed):
    clause = completed(PARENTS + TWO_PARENTS + addition).clauses[1]
    assert clause.status == "verified"
    assert missed in plain(clause.explanation.reasons[-1])


@pytest.mark.parametrize(("guard", "status"), [("n", "verified-everywhere"), ("m", "verified")])
def test_a_negated_partner_must_always_exist(guard, status):
    text = f"0.5::a(X) :- n(X).\n0.5::b(X) :- {guard}(X).\n0.5::c(X) :- n(X), a(X), \\+b(X).\n"
    assert last_clause(text + "n(k). m(k).")[0] == status


def test_without_facts_the_shape_is_judged():
    assert "would need two values of Y for each b(X)" in last_clause(PARENTS)[1]
    assert "does not force" in last_clause("0.5::a(X) :- n(X).\n0.5::b(X) :- a(X).")[1]


def test_a_proof_does_not_import_clingo():
    script = (
        "import sys; from every_database import answers;"
        f"print(*answers({PARENTS!r}), 'clingo' in sys.modules)"
    )
    setup = f"import sys; sys.path[:0] = {sys.path!r};"
    done = subprocess.run([sys.executable, "-c", setup + script], capture_output=True, text=True)
    assert done.stdout.split() == ["holds", "holds", "False"]
