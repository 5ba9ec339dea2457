"""Says when a cause of a clause acts in only some branches of the program."""

from collections.abc import Iterator

from causelog.causal.comparisons import bound_of, conflicts
from causelog.explain.checks.branches import show_condition
from causelog.model.atoms import GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel
from causelog.program.clauses import is_auxiliary
from causelog.program.continuous.measures import LAW
from causelog.prose import Prose, code, listed

_MOST_SIBLINGS = 50


def branch_causes(model: CausalModel, clause: int) -> Iterator[Prose]:
    """For the first instance of the clause."""
    own = model.instances.of_clause(clause)
    if own.start == own.stop or not _may_branch(model, clause):
        return
    instance = model.instances[own.start]
    effect, predicates = atom_of(instance.head), model.atoms.predicates
    if not instance.causes[1:]:
        return
    siblings = model.instances_of(effect)[:_MOST_SIBLINGS]
    behind: dict[GroundLiteral, list[Prose]] = {}
    guards = [c for c in instance.causes if not predicates[atom_of(c)].name.startswith(LAW)]
    for cause in dict.fromkeys(map(atom_of, instance.causes)):
        node = model.node_of(cause)
        readers = [s for s in siblings if node in model.nodes_read(s)]
        others = {literal for s in siblings if s not in readers for literal in s.causes}
        for guard in () if is_auxiliary(predicates[cause]) or node in model.noise else guards:
            is_shared = atom_of(guard) != cause and all(guard in s.causes for s in readers)
            if is_shared and any(_exclude(model, guard, other) for other in others):
                behind.setdefault(guard, []).append(code(model.atoms.show(cause)))
                break
    for guard, causes in behind.items():
        name = code(model.atoms.show(effect))
        yield (
            f"{listed(causes)} {'act' if causes[1:] else 'acts'} on {name} "
            f"only in the runs with {code(show_condition(model, guard))}."
        )


def _exclude(model: CausalModel, first: GroundLiteral, second: GroundLiteral) -> bool:
    """Whether the two never hold together, as far as that shows in them alone."""
    one, other = atom_of(first), atom_of(second)
    if one == other:
        return first != second
    if (bound := bound_of(model, one)) and (another := bound_of(model, other)):
        return bound.formula == another.formula and (first, second) in conflicts(
            model, [one, other]
        )
    return min(first, second) >= 0 and model.node_of(one) == model.node_of(other)


def _may_branch(model: CausalModel, clause: int) -> bool:
    """Told from the rules, which spares a pass over a large graph."""
    program = model.program
    predicate = program.clauses[clause].heads[0].predicate
    own = program.clauses_of[predicate][:_MOST_SIBLINGS]
    bodies = [body for index in own if (body := program.clauses[index].body)]
    if len(bodies if predicate in program.propositional else own) < 2:
        return False
    negated = (literal.predicate for body in bodies for literal in body if literal.negated)
    return bool(model.members or model.definitions or any(map(program.can_vary, negated)))
