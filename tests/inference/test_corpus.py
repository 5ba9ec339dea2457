"""Other people's programs get the numbers that their comments state, or are refused."""

import re
from fractions import Fraction

import pytest

from causelog.analysis import Snapshot, read_file
from causelog.analysis.questions.answering import outcomes
from causelog.analysis.questions.asking import Groundings
from causelog.inference.errors import QueryError
from causelog.inference.estimates import Strategy
from causelog.inference.scenarios import Scenario, shown, typed
from causelog.limits import Limits
from corpus import corpus_files, needs_corpus

pytestmark = needs_corpus

DIFFERENT = {
    "00_trivial_undefined2.pl": "a predicate without clauses is false, where ProbLog stops",
    "bug_nonground_error.pl": "an unbound variable ranges over its sort, where ProbLog stops",
    "nonground.pl": "an unbound variable ranges over its sort, where ProbLog stops",
    "call_notfound.pl": "a predicate without clauses is false, where ProbLog stops",
    "bloodtype_indexc.pl": "it states the result of an approximation; bloodtype.pl has ours",
    "uwcse3s.pl": "it states the result for a database with fewer students",
    "uwcse4s.pl": "it states the result for a database with fewer students",
}
_VARIABLE = re.compile(r"(?<=[(,[|])[A-Z]\w*")
_STATED = re.compile(r"(?:expe?cted result|\bP(?:rob)? *=)[ :~]*(\d+/\d+|\d[\d.e-]*\d|\d)", re.I)


def programs(pattern, mark):
    paths = (path for path in corpus_files(pattern) if path.name not in DIFFERENT)
    return [path for path in paths if re.search(mark, read_file(str(path)))]


def as_printed(atom):
    try:
        return _VARIABLE.sub("_", shown(typed([atom]).queries[0].literals))
    except QueryError:
        return atom


def answered(path):
    snapshot = Snapshot(str(path), read_file, limits=Limits(seconds=1))
    return snapshot.sources[str(path)].text, outcomes(Groundings(snapshot), Scenario(), Strategy())


def test_problog():
    assert sum(map(is_answered_as_in_problog, programs("problog/*.pl", "Expected outcome"))) >= 88


def test_cplint():
    paths = programs("cplint/*.*", rf"(?is)\?- *prob.*{_STATED.pattern}")
    assert sum(map(is_answered_as_in_cplint, paths)) >= 34


def is_answered_as_in_problog(path):
    """False if it is refused. A wrong number fails."""
    text, found = answered(path)
    stated = "".join(re.findall(r"Expected outcome.*\n((?:%.*\S.*\n)*)", text))
    is_refused = not found or any(outcome.errors for outcome in found)
    if "ERROR" in stated:
        assert is_refused, path
        return True
    pairs = re.findall(r"^%\s*(.*\S)\s+(\d[\d.e-]*)\s*$", stated, re.M)
    pairs += re.findall(r"^query\((.*)\)\.\s*% *outcome: *([\d.]+)", text, re.M)
    numbers = {
        as_printed(a.atom): a.probability for one in found for a in one.answers if a.probability
    }
    expected = {as_printed(atom): float(p) for atom, p in pairs if float(p)}
    if is_refused:
        expected = {atom: expected.get(atom) for atom in numbers}
    assert numbers == pytest.approx(expected, abs=1e-6), path
    return not is_refused


def is_answered_as_in_cplint(path):
    text, found = answered(path)
    compared = 0
    for span, answers, *_ in found:
        stated = _STATED.search(text[span.end :].partition("?-")[0])
        if stated and answers and text.startswith("prob", span.start):
            digits = min(len(stated[1].partition(".")[2]) or 6, 6)
            assert answers[0].probability == pytest.approx(
                float(Fraction(stated[1])), abs=10**-digits
            ), path
            compared += 1
    return compared > 0
