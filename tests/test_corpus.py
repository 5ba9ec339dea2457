"""Other people's programs open unedited."""

from functools import cache

import pytest

from causelog.analysis import Snapshot, read_file
from causelog.limits import Limits
from corpus import CORPUS, corpus_files, needs_corpus
from support import causelog

pytestmark = needs_corpus

PATTERNS = ["problog/**/*.pl", "cplint/**/*.*pl", "liftcover/*.pl", "learned/*", "*/*.lp"]
SMALL = Limits(ground_size=100_000, rounds=5_000)  # Some examples are infinite.


@cache
def summary(path):
    snapshot = Snapshot(str(path), read_file, limits=SMALL)
    found = {diagnostic.code for diagnostic in snapshot.report.diagnostics}
    return any(clause.probabilities for clause in snapshot.program.clauses), found


def test_only_a_file_with_a_real_mistake_gets_a_syntax_error():
    paths = [path for path in corpus_files(*PATTERNS) if "syntax-error" in summary(path)[1]]
    assert [path.name for path in paths if "aspmc" not in path.parts] == ["dp_chinese.pl"]


@pytest.mark.parametrize(("pattern", "share"), [(PATTERNS[0], 0.85), (PATTERNS[1], 0.70)])
def test_most_probabilistic_programs_are_supported(pattern, share):
    programs = [found for is_random, found in map(summary, corpus_files(pattern)) if is_random]
    assert sum("unsupported" not in found for found in programs) >= share * len(programs) > 100


def test_each_learner_output_is_read():
    for path in corpus_files("learned/*"):
        is_random, found = summary(path)
        assert is_random or path.name == "slipcover_chain.input.pl", path
        assert "unsupported" not in found
        assert ("truncated-list" in found) == ("toplevel" in path.name)


def test_the_examples_of_problog_lfi_add_no_error_to_their_models():
    examples = corpus_files("problog/lfi/*/*.ev")
    for path in examples:
        model = path.with_suffix(".pl")
        report = Snapshot(str(model), read_file, data=[str(path)], limits=SMALL).report
        assert {d.code for d in report.diagnostics if d.severity == "error"} <= summary(model)[1]
    assert len(examples) > 70


def check(*arguments):
    (report,) = causelog("check", *arguments, "--format", "json").json()["files"]
    return report


@pytest.mark.parametrize("name", ["simpson", "simpsonmc", "viral", "viralmc"])
def test_the_causal_examples_get_their_triangle_and_verdicts(name):
    report = check(CORPUS / "cplint" / f"{name}.pl")
    severities = {d["code"]: d["severity"] for d in report["diagnostics"]}
    assert severities["triangle"] == "warning" and "error" not in severities.values()
    assert report["verdict"] == "undetermined"
    assert {clause["status"] for clause in report["clauses"]} == {"base-rate", "undetermined"}


def test_a_learned_list_gets_a_verdict_for_each_example():
    learned = CORPUS / "learned"
    arguments = (
        learned / "slipcover_rel_default.list.pl",
        "--data",
        learned / "slipcover_rel.input.pl",
    )
    assert check(*arguments)["verdict"] == "no-causal-claims"
    (clause,) = check(*arguments, "--random", "stress/1")["clauses"]
    assert "of the 40 mega-examples" in clause["explanation"]
    assert clause["status"] == "inconclusive"
