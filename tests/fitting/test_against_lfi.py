"""On ProbLog's own examples, the fitted program is at least as likely as that of `problog lfi`."""

import math
import random

import pytest
from problog import get_evaluatable
from problog.learning.lfi import read_examples, run_lfi
from problog.program import PrologString

from corpus import corpus_files, needs_corpus
from support import causelog

UNFIT_FOR_LFI = {"ADtest_5_4"}  # It raises an error of its own.


def log_probability(program, example):
    goals = [("" if value else "\\+") + str(atom) for atom, value in example if value is not None]
    text = f"{program}\nscored :- {', '.join(goals) or 'true'}.\nquery(scored)."
    (probability,) = get_evaluatable().create_from(PrologString(text)).evaluate().values()
    return math.log(probability) if probability > 1e-300 else -math.inf


@needs_corpus
@pytest.mark.parametrize(
    "path",
    [path for path in corpus_files("problog/lfi/*/*.pl") if path.stem not in UNFIT_FOR_LFI],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_at_least_its_likelihood(path):
    examples = list(map(tuple, read_examples(path.with_suffix(".ev"))))
    random.seed(0)
    program = PrologString(path.read_text("utf-8"))
    theirs = run_lfi(program, examples, normalize=True, propagate_evidence=True)[-1].get_model()
    ours = causelog("fit", path, "--observations", path.with_suffix(".ev"))
    assert ours.status == 0, ours.err
    gains = [
        examples.count(example) * (log_probability(ours.out, example) - baseline)
        for example in dict.fromkeys(examples)
        if (baseline := log_probability(theirs, example)) > -math.inf
    ]
    assert sum(gains) >= -1e-5
