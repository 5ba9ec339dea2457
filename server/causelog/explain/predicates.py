"""Describes each predicate: its role, sorts and size."""

from collections import Counter
from itertools import chain, islice

from causelog.causal.verification import Verification
from causelog.explain.report import PredicateReport
from causelog.program.clauses import Role, is_auxiliary
from causelog.program.program import Program
from causelog.program.sorts import Sort
from causelog.prose import Prose, code, counted
from causelog.values import Predicate, show

_MEANINGS = {
    Role.RANDOM: "Its atoms are the random variables, and the nodes of the causal graph.",
    Role.DEFINITION: "Rules without a coin define it from random atoms. Edges pass through it.",
    Role.INTERNAL: "Rules derive it from the database, so it is simply true or false.",
    Role.EXTERNAL: "Its facts are part of the database.",
}
_SAMPLE = 3


def predicate_reports(
    program: Program, verification: Verification
) -> dict[Predicate, PredicateReport]:
    """Sizes are those of the first database."""
    model, database = verification.model, program.databases[0]
    constant = Counter(model.atoms.predicates[atom] for atom in model.constants)
    where = "" if database.name is None else f" in mega-example {code(database.name)}"
    names: dict[Sort, str] = {}

    def size(predicate: Predicate, role: Role) -> Prose:
        if predicate in verification.blocks.predicates:
            return "size unknown"
        if role.can_vary:
            count = len(model.atoms.ranges.get(predicate, ())) - constant[predicate]
            return f"{counted(count, 'atom')} that can vary{where}"
        relation = verification.grounding.conditions.relations.get(predicate)
        if role is Role.EXTERNAL:
            rows = relation.rows if relation else set(database.facts.get(predicate, ()))
            return counted(len(rows), "fact") + where
        return counted(len(relation.rows), "true atom") + where if relation else "computed per call"

    def sort_name(predicate: Predicate, position: int) -> str:
        sort = program.sorts.of((predicate, position))
        if sort not in names:
            names[sort] = program.sorts.name(sort) or _sample(program, verification, sort)
        return names[sort]

    return {
        predicate: PredicateReport(
            predicate,
            "noise" if predicate in program.noise else role,
            _meaning(program, predicate),
            tuple(sort_name(predicate, position) for position in range(predicate.arity)),
            size(predicate, role),
        )
        for predicate, role in program.roles.items()
        if role is not Role.BUILTIN and not is_auxiliary(predicate)
    }


def _meaning(program: Program, predicate: Predicate) -> Prose:
    if predicate in program.noise:
        return "Its atoms are unobserved coins, and no nodes of the causal graph."
    if predicate in program.observed:
        return "A pragma makes it random, with an unknown base rate. Its facts are observations."
    return _MEANINGS[program.roles[predicate]]


def _sample(program: Program, verification: Verification, sort: Sort) -> str:
    """Some of the sort's members: those that are written, and those that rules compute."""
    atoms, relations = verification.model.atoms, verification.grounding.conditions.relations
    values = dict.fromkeys(islice(sort.named_values, _SAMPLE + 1))
    for predicate, position in sort.slots:
        rows = chain(
            program.databases[0].facts.get(predicate, ()),
            relations[predicate].rows if predicate in relations else (),
            (atoms.arguments[atom] for atom in atoms.ranges.get(predicate, ())),
        )
        values |= dict.fromkeys(row[position] for row in islice(rows, 100))
    shown = [show(value) for value in islice(values, _SAMPLE)]
    return "{" + ", ".join(shown + ["…"] * (len(values) > _SAMPLE)) + "}" if shown else "any"
