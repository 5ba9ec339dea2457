"""Grounds the interventions of a question, and refuses those that contradict each other."""

from collections.abc import Iterable, Iterator

from causelog.diagnostics import Label
from causelog.inference.compiled_model import CompiledModel
from causelog.inference.errors import INVALID_QUERY, TYPED, QueryError, misuse
from causelog.inference.scenarios import ANY_OF, Goal, shown
from causelog.inference.variables import as_variable
from causelog.limits import Budget
from causelog.program.clauses import Literal
from causelog.program.continuous.formulas import Quantity
from causelog.prose import code
from causelog.values import Value, is_number, without


def ground_interventions(
    compiled: CompiledModel, goals: Iterable[Goal], budget: Budget
) -> list[Literal]:
    """One that was typed replaces the file's own for the same variable."""
    literals = [found for goal in goals for found in _literals_of(compiled, goal, budget)]
    replaced = {_variable_of(compiled, literal) for literal in literals if literal.span == TYPED}
    chosen: dict[object, Literal] = {}
    for literal in literals:
        variable, atom_key = _variable_of(compiled, literal), literal[:2]
        if literal.span != TYPED and variable in replaced:
            continue
        earlier = chosen.setdefault(atom_key, literal)
        if not literal.negated and not earlier.negated:
            earlier = chosen.setdefault((variable,), literal)
        if earlier._replace(span=literal.span) != literal:
            atom = code(shown([literal._replace(negated=False)]))
            message = f"{atom} is set both to true and to false"
            if earlier.negated == literal.negated:
                message = f"{code(shown([earlier]))} and {atom} cannot both be set"
            labels = [Label(lit.span, "") for lit in (earlier, literal) if lit.span != TYPED]
            raise QueryError(INVALID_QUERY.at(literal.span, message, labels=labels))
    return list(dict.fromkeys(chosen.values()))


def _literals_of(compiled: CompiledModel, goal: Goal, budget: Budget) -> Iterator[Literal]:
    """The ground literals of an intervention. A continuous variable keeps its value."""
    program, (literal,) = compiled.program, goal.literals
    if literal.predicate == ANY_OF:
        raise misuse("an intervention cannot be a disjunction")
    named = as_variable(program, literal)
    position = program.value_positions.get(literal.predicate)
    if position is None and type(named.predicate) is not Quantity:
        yield from compiled.expand_each([goal], budget)
        return
    for (bound,) in compiled.bound_by_body(goal, budget):
        value: Value = None if position is None else bound.arguments[position]
        if bound.negated or not is_number(value) or not abs(value) < 2**1023:
            example = shown(
                [program.with_value(program.without_value(named)._replace(negated=False), 1)]
            )
            message = f"a continuous variable is set to a number, as in {code(example)}"
            raise QueryError(INVALID_QUERY.at(literal.span, message))
        variable = Goal((program.without_value(bound),), (), goal.span)
        yield from (program.with_value(v, value) for v in compiled.expand_each([variable], budget))


def _variable_of(compiled: CompiledModel, literal: Literal) -> object:
    """A key that the values of one variable share."""
    program, (predicate, row, *_) = compiled.program, literal
    position = program.value_positions.get(predicate, program.finite_positions.get(predicate))
    if position is not None:
        return predicate, without(row, position)
    atom = compiled.atom(literal)
    return (predicate, row) if atom is None else compiled.model.node_of(atom)
