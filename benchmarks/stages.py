"""Single stages beside the library that would otherwise do them, in one process."""

import os
import re
from pathlib import Path

import clingo
from harness import best_of, geometric_mean, row, saved, table, timed, tool
from problog.program import PrologString
from workloads import chain, cyclic_join, reachability, skewed, symmetric, trade

from causelog.analysis import Snapshot, read_file
from causelog.causal.orientation import orient
from causelog.causal.symmetry import Symmetries
from causelog.grounding.grounder import ground
from causelog.limits import Budget, Limits, Watcher
from causelog.memory import collector_paused

PATIENT = Limits(seconds=600)
RANDOM_RULE = re.compile(r"^[\d.]+::(.*?)(?: :- (.*))?\.$", re.MULTILINE)


def grounded(text):
    snapshot = Snapshot(saved("program.pl", text), read_file)
    program = snapshot.program
    return ground(program, snapshot.bindings, program.databases[0], Budget(PATIENT, Watcher()))


def as_answer_set_program(text):
    """Each random rule gives its head, and an atom that records the instance."""

    def rewrite(rule):
        head, body = rule[1], rule[2] or "#true"
        variables = ",".join(dict.fromkeys(re.findall(r"\b[A-Z]\w*", rule[0])))
        instance, possible = f"instance{rule.start()}({variables})", body.partition(", \\+")[0]
        return f"{instance} :- {possible}. {head} :- {instance}."

    text = RANDOM_RULE.sub(rewrite, re.sub(r"query\(.*", "", text).replace("(_,", "(D,"))
    return text.replace("\\+", "not ").replace(" is ", " = ")


def instances_by_clingo(text):
    control = clingo.Control(["--warn=none"])
    control.add(text)
    control.ground()
    atoms = control.symbolic_atoms
    signatures = [s[:2] for s in atoms.signatures if s[0].startswith("instance")]
    return [atom.symbol.arguments for s in signatures for atom in atoms.by_signature(*s)]


def grounding():
    table("Grounding, from text to instances", "Workload", "Edges", "Causelog", "clingo", "Ratio")
    ratios = []
    for workload in trade, chain, reachability, skewed, cyclic_join, symmetric:
        text = workload(100_000)
        for_clingo = as_answer_set_program(text)
        edges = sum(map(len, grounded(text).model.parents.values()))
        ours = best_of(lambda text=text: grounded(text))
        theirs = best_of(lambda text=for_clingo: instances_by_clingo(text))
        ratios.append(theirs / ours)
        row(workload.__name__, f"{edges:,}", f"{ours:.2f} s", f"{theirs:.2f} s", ratios[-1])
    row("geometric mean", "", "", "", geometric_mean(ratios))


def orientation():
    from pgmpy.base import DAG

    table("Orientation", "Workload", "Edges", "Causelog", "pgmpy", "Ratio")
    for workload in trade, chain, reachability:
        found = grounded(workload(10_000))
        budget, dag = Budget(PATIENT, Watcher()), DAG(list(found.model.edges()))
        ours = best_of(lambda f=found, b=budget: orient(f.model, Symmetries(f, b), b), 10)
        theirs = best_of(dag.to_pdag)
        edges = f"{len(dag.edges):,}"
        row(workload.__name__, edges, f"{ours * 1000:.1f} ms", f"{theirs:.2f} s", theirs / ours)


def reading():
    table("Reading mondial.pl", "Facts", "causelog check", "ProbLog's parser alone", "Ratio")
    path = Path(os.environ["CAUSELOG_CORPUS"], "liftcover", "mondial.pl")
    lines = path.read_text(encoding="utf-8", errors="replace").split("\n")
    plain = [line for line in lines if re.fullmatch(r"[a-z]\w*\([^()\\:]*\)\.\s*", line)]
    ours = timed([tool("causelog"), "check", path, "--format", "json"], runs=5)
    theirs = best_of(lambda: list(PrologString("\n".join(plain))))
    row(f"{len(plain):,}", ours, f"{theirs:.2f} s", theirs / ours.seconds)


if __name__ == "__main__":
    with collector_paused():
        grounding()
    orientation()
    if "CAUSELOG_CORPUS" in os.environ:
        reading()
