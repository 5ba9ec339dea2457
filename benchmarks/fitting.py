"""`causelog fit` beside `problog lfi`, and the cost and false alarms of `poor-fit`.

    CAUSELOG_CORPUS=FOLDER python benchmarks/fitting.py [--runs N]

Times are processor times. Those in one process go from the files to the learned program, with the
imports done.
"""

import argparse
import csv
import io
import logging
import math
import os
import random
import re
from collections import Counter
from pathlib import Path
from time import process_time

from harness import row, saved, table, timed, tool
from problog import get_evaluatable
from problog.learning.lfi import read_examples, run_lfi
from problog.program import PrologFile, PrologString

from causelog.analysis import Snapshot, read_file
from causelog.analysis.refitting import fit_program
from causelog.fitting.weights.rejection import check_weights
from causelog.fitting.weights.tallying import ObservedModel
from causelog.limits import Budget, Limits, Watcher

CORPUS = Path(os.environ["CAUSELOG_CORPUS"])
NOISY_OR = """0.3::a. 0.6::b. 0.4::c.
0.7::d :- a. 0.5::d :- b. 0.1::d. 0.6::e :- c. 0.8::e :- d. 0.2::e.
"""
HIDDEN_CLASS = "% causelog: hidden h/0\n0.3::h.\n" + "".join(
    f"0.8::s{n} :- h. 0.{n}::s{n} :- \\+h.\n" for n in range(1, 6)
)
SMOKERS = """person(1). person(2). person(3). friend(1,2). friend(2,1). friend(2,3). friend(3,2).
0.3::stress(X) :- person(X). 0.1::smokes(X) :- person(X). 0.7::smokes(X) :- stress(X).
0.4::smokes(X) :- friend(X,Y), smokes(Y).
"""
SAMPLED = [
    ("Noisy-or, complete", NOISY_OR, (), 0),
    ("Noisy-or, a fifth blank", NOISY_OR, (), 0.2),
    ("Hidden class", HIDDEN_CLASS, ("h",), 0),
    ("Smokers, with a cycle", SMOKERS, (), 0),
]


def seconds(function, *arguments):
    start = process_time()
    result = function(*arguments)
    return process_time() - start, result


def ours(program, observations):
    return fit_program(Snapshot(program, read_file, observations=[observations])).log_likelihood


def theirs(program, examples):
    random.seed(0)
    options = {"normalize": True, "propagate_evidence": True}
    return run_lfi(PrologFile(program), list(read_examples(examples)), **options)[-1].get_model()


def log_likelihood(text, examples):
    """By ProbLog's inference. The score that `problog lfi` prints leaves out some evidence."""
    counts = Counter(
        ", ".join(("" if value else "\\+") + str(atom) for atom, value in example)
        for example in read_examples(examples)
    )
    rules = "".join(f"run({n}) :- {body or 'true'}.\n" for n, body in enumerate(counts))
    found = get_evaluatable().create_from(PrologString(f"{text}\n{rules}query(run(_)).")).evaluate()
    sizes = list(counts.values())
    return sum(sizes[int(run.args[0])] * math.log(chance) for run, chance in found.items())


def sample(program, count, blanks, hidden=()):
    """The header and the rows."""
    output = timed(
        [tool("causelog"), "sample", program, "-n", str(count), "--seed", "0"], runs=1
    ).output
    header, *rows = csv.reader(io.StringIO(output))
    draw, kept = random.Random(0), [n for n, name in enumerate(header) if name not in hidden]
    rows = [["?" if draw.random() < blanks else own[n] for n in kept] for own in rows]
    return [header[n] for n in kept], rows


def as_table(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return saved("rows.csv", text.getvalue())


def as_examples(header, rows):
    truths = {"1": "true", "0": "false"}
    examples = (
        "".join(
            f"evidence({a},{truths[c]}).\n" for a, c in zip(header, own, strict=True) if c != "?"
        )
        for own in rows
    )
    return saved("rows.ev", "---\n".join(examples))


def beside_lfi():
    pairs = [(str(ev.with_suffix(".pl")), str(ev)) for ev in CORPUS.glob("problog/lfi/*/*.ev")]
    ours(*pairs[0])
    times = [
        (seconds(theirs, *pair)[0], seconds(ours, *pair)[0], pair[0])
        for pair in pairs
        if "ADtest_5_4" not in pair[0]  # problog lfi raises an error on it.
    ]
    table("The slowest of ProbLog's examples, in one process", "File", "lfi", "fit", "Ratio")
    for other, own, path in sorted(times, reverse=True)[:3]:
        row("/".join(Path(path).parts[-2:]), other, own, other / own)
    columns = "lfi", "fit", "Ratio", "`causelog fit` as a process", "Log-likelihood: lfi, fit"
    table("500 sampled examples", "Program", *columns)
    for title, text, hidden, blanks in SAMPLED:
        examples = as_examples(*sample(saved("true.pl", text), 500, blanks, hidden))
        program = saved("open.pl", re.sub(r"0\.\d+::", "t(_)::", text))
        (other, model), (own, best) = (seconds(run, program, examples) for run in (theirs, ours))
        whole = timed([tool("causelog"), "fit", program, "--observations", examples]).cpu_seconds
        row(
            title,
            other,
            own,
            other / own,
            whole,
            f"{log_likelihood(model, examples):.3f}, {best:.3f}",
        )


def rejected(program, observations):
    """The time of the test alone, and whether it rejects a weight."""
    snapshot = Snapshot(program, read_file, observations=[observations])
    model = snapshot.examination.examined[0].verification.model
    data = [ObservedModel(model, snapshot.matched[0].observations)]
    spent, test = seconds(check_weights, data, Budget(Limits(seconds=600), Watcher()))
    return spent, bool(test.rejected)


def on_alarm(runs):
    command = [tool("causelog"), "import", str(CORPUS / "networks/alarm.bif.gz")]
    program = saved("alarm.pl", timed(command, runs=1).output)
    table("Alarm, with its true weights", "Rows", "Blank", "`fit`", "The test for `poor-fit`")
    for count, blanks in (10_000, 0), (1000, 0.1):
        rows = as_table(*sample(program, count, blanks))
        row(count, blanks, seconds(ours, program, rows)[0], rejected(program, rows)[0])
    table("False alarms on Alarm", "Rows", "Runs", "With `poor-fit`")
    for count in 100, 1000:
        header, rows = sample(program, count * runs, 0)
        tables = (as_table(header, rows[n::runs]) for n in range(runs))
        row(count, runs, sum(rejected(program, own)[1] for own in tables))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    logging.disable()
    beside_lfi()
    on_alarm(options.runs)
