"""Prepares the continuous part of a ground program for a circuit."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from causelog.inference.circuits import Circuit, Draw, Mixture, MixtureRule, Output, Wire
from causelog.inference.errors import UNANSWERABLE, QueryError
from causelog.inference.loops import Body
from causelog.inference.scenarios import shown
from causelog.model.atoms import Atom, Atoms, GroundLiteral, atom_of
from causelog.model.continuous import atom_named, law_in
from causelog.model.instances import Instance, Instances
from causelog.program.clauses import Literal
from causelog.program.continuous.distributions import CONSTANT
from causelog.program.continuous.formulas import Quantity, is_symbolic, tokens_in
from causelog.program.continuous.measures import LAW, READS, TEST
from causelog.program.patterns import Var
from causelog.program.program import Program
from causelog.prose import code
from causelog.source import Span
from causelog.values import Predicate, Value, is_number, show


class Step(NamedTuple):
    """What an instance does once it fires: a draw from a law, or a test."""

    term: Value
    reads: Mapping[Value, Atom]
    is_test: bool
    identity: Hashable
    name: str
    span: Span


def as_variable(program: Program, literal: Literal) -> Literal:
    """Both `temp(t1)` and `temp(t1,_)` name a variable, which may be continuous or finite."""
    predicate = literal.predicate
    longer = Predicate(predicate.name, predicate.arity + 1)
    is_own = predicate in program.clauses_of or predicate in program.with_facts
    is_named = longer in program.value_positions or longer in program.finite_positions
    if is_named and not is_own and predicate not in program.value_positions:
        literal = program.with_value(literal, Var("_#value"))
    position = program.value_positions.get(literal.predicate)
    is_open = position is not None and type(literal.arguments[position]) is Var
    return program.without_value(literal) if is_open else literal


def require_discrete(program: Program, literal: Literal) -> None:
    """An atom that already holds a formula is an ordinary one."""
    positions = program.valued.get(literal.predicate, ())
    if not all(is_symbolic(literal.arguments[position]) for position in positions):
        raise not_boolean(literal)


def not_boolean(literal: Literal) -> QueryError:
    message = f"{code(shown([literal]))} is about a continuous value, so it has no probability"
    note = (
        f"Define an atom that compares it, as in {code('high :- x(X), X > 1.')}, or draw values "
        f"with {code('causelog sample')}."
    )
    return QueryError(UNANSWERABLE.at(literal.span, message, notes=[note]))


def two_values(name: str, span: Span) -> QueryError:
    return QueryError(UNANSWERABLE.at(span, f"{code(name)} gets two values in the same run"))


def with_steps(
    program: Program, atoms: Atoms, instances: Instances
) -> tuple[Instances, dict[int, Step]]:
    """The instances with the variables that they read as causes, and by position, their steps."""
    if not program.value_positions:
        return instances, {}
    plain: list[Instance] = []
    steps: dict[int, Step] = {}
    for instance in instances:
        clause, head, causes, probability, *_ = instance
        predicate = atoms.predicates[atom_of(head)]
        is_test = predicate.name.startswith(TEST) and probability is None
        if is_test or type(predicate) is Quantity:
            term = atoms.arguments[head][0] if is_test else law_in(atoms, instance)
            reads = _reads(atoms, term)
            if not reads.keys() >= set(tokens_in(term)):
                continue
            span = program.clauses[clause].heads[0].span
            identity = term if term[0] == CONSTANT else (clause, term)
            steps[len(plain)] = Step(term, reads, is_test, identity, atoms.show(head), span)
            own = (c for c in causes if not _is_carrier(atoms, c))
            instance = instance._replace(causes=(*own, *reads.values()), probability=1.0)
        plain.append(instance)
    return Instances(plain), steps


def fixed_step(atoms: Atoms, formula: Value, name: str, span: Span) -> Step:
    """One that takes the formula as the value."""
    if not (is_number(formula) or is_symbolic(formula)):
        message = f"{code(name)} can be {code(show(formula))}, which is no number"
        raise QueryError(UNANSWERABLE.at(span, message))
    return Step((CONSTANT, formula), _reads(atoms, formula), False, formula, name, span)


def wire_mixture(
    circuit: Circuit,
    bodies: Mapping[int, Sequence[tuple[Body, Step | None]]],
    values: Mapping[Atom, Wire],
) -> list[tuple[Wire, Wire]]:
    """For each member, the wires of its truth and of its value. `values` has those outside."""
    place = {member: position for position, member in enumerate(bodies)}
    inputs: dict[Wire, int] = {}

    def position(wire: Wire) -> int:
        return inputs.setdefault(wire, len(inputs))

    def rule(body: Body, step: Step | None) -> MixtureRule:
        draw = None
        if step:
            reads = tuple(
                (token, ~place[atom] if atom in place else position(values[atom]))
                for token, atom in step.reads.items()
            )
            draw = Draw(step.term, reads, *step[2:])
        needs, denies = (tuple(map(place.__getitem__, own)) for own in body[1:])
        return MixtureRule(position(body.guard), needs, denies, draw)

    members = tuple(tuple(rule(*pair) for pair in own) for own in bodies.values())
    hub = circuit.fresh(Mixture(tuple(inputs), members))
    outputs = [circuit.fresh(Output((hub,), n)) for n in range(2 * len(members))]
    return list(zip(outputs, outputs[len(members) :], strict=False))


def _reads(atoms: Atoms, term: Value) -> dict[Value, Atom]:
    return {t: atom for t in tokens_in(term) if (atom := atom_named(atoms, t)) is not None}


def _is_carrier(atoms: Atoms, cause: GroundLiteral) -> bool:
    return atoms.predicates[atom_of(cause)].name.startswith((LAW, READS))
