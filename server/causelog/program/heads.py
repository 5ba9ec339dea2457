"""Reads the head of a clause: its atoms and their probabilities, in either dialect."""

import math
from collections.abc import Iterator
from functools import reduce

from causelog.program.arithmetic import (
    ARITHMETIC_COMPARISONS,
    EvaluationError,
    as_value,
    evaluate,
    is_function,
)
from causelog.program.bodies import Lowering, NotUnderstood
from causelog.program.clauses import Literal
from causelog.program.continuous.distributions import (
    FAMILIES,
    FINITE,
    SYNONYMS,
    WrittenDistribution,
)
from causelog.program.continuous.formulas import law_of
from causelog.program.patterns import (
    Pattern,
    are_ground,
    is_ground,
    pattern_of,
    structure,
    substitute,
    variables_in,
)
from causelog.prose import Prose, code
from causelog.source import Span
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, Variable, operands
from causelog.values import Predicate

SUM_TOLERANCE = 1e-5
"""The rounding that is allowed in weights that should add up to 1, as in cplint."""
PROBLOG_TOLERANCE = 1e-9
"""All that ProbLog allows, in such a sum or in one weight."""

_DISTRIBUTIONS = {
    *("gaussian", "normal", "uniform", "uniform_dens", "beta", "gamma", "exponential", "poisson"),
    *("discrete", "finite", "dirichlet", "binomial", "geometric", "negative_binomial", "pascal"),
    *("multinomial", "triangular", "user", "constant", "val"),
}
_RESERVED = {"true", "false", "fail", "!", "=", "\\=", "==", "is", *ARITHMETIC_COMPARISONS}
_OTHER_LANGUAGES = {
    "~": "distributional clauses",
    ":=": "distributional clauses",
    "-->": "grammar rules",
    "=>": "utilities and single-sided rules",
}


class InvalidProbability(NotUnderstood):
    """An annotation that is no probability."""


def split_clause(term: Term) -> tuple[Term, Term | None]:
    match _without_map_query(term):
        case Compound(":-" | "<-", (head, body)):
            return head, body
        case head:
            return head, None


def alternatives(head: Term) -> list[tuple[Term, Term | None]]:
    """Each atom of a head with its annotation, cplint's empty head included."""
    return [
        _annotated(_without_map_query(part)) for part in operands(_without_map_query(head), ";")
    ]


def is_annotated(clause: Term) -> bool:
    return any(annotation for _, annotation in alternatives(split_clause(clause)[0]))


def head_literal(lowering: Lowering, atom: Term) -> Literal:
    match atom:
        case Compound(name, (_, _)) if name in _OTHER_LANGUAGES:
            raise NotUnderstood(atom, f"Causelog does not read {_OTHER_LANGUAGES[name]}")
        case Constant(name) | Compound(name, (_, _)) if name in _RESERVED:
            raise NotUnderstood(atom, f"{code(name)} is built in, so no clause can define it")
        case Compound("abducible", (inner,)):
            return lowering.literal(split_clause(inner)[0])
    return lowering.literal(atom)


def is_empty_head(atom: Term) -> bool:
    return isinstance(atom, Constant) and atom.value == ""


def is_decision(atom: Term, annotation: Term | None) -> bool:
    """`?::d`, or cplint's `abducible d`: an atom that is chosen, and has no probability."""
    is_abducible = (
        isinstance(atom, Compound) and atom.name == "abducible" and not atom.arguments[1:]
    )
    return is_abducible or (isinstance(annotation, Constant) and annotation.value == "?")


def weighted_heads(
    written: list[tuple[Literal, Term, Term | None]], unused: list[Term]
) -> tuple[tuple[Literal, ...], tuple[Pattern | None, ...]]:
    """The heads and probabilities of a clause. `unused` are the annotations of empty heads."""
    if all(is_decision(atom, annotation) for _, atom, annotation in written):
        return tuple(head for head, _, _ in written), (None,) * len(written)
    for _, atom, annotation in written:
        if annotation is None and len(written) > 1:
            raise NotUnderstood(atom, "each head of a disjunction needs a probability")
    pairs = [pair for head, _, weight in written if weight for pair in _outcomes(head, weight)]
    if not pairs:
        return (written[0][0],), ()
    heads, probabilities = zip(*pairs, strict=True)
    stated = [*probabilities, *map(_probability, unused)]
    total = sum(p for p in stated if type(p) is float)
    if total > 1 + SUM_TOLERANCE:
        last = written[-1][2] or written[-1][1]
        raise InvalidProbability(last, f"these probabilities add up to {total:g}, more than 1")
    return heads, probabilities


def distribution_of(head: Literal, annotation: Term, span: Span) -> WrittenDistribution | None:
    """If the annotation is a distribution over one argument of a lone head."""
    if not isinstance(annotation, Compound) or head.negated:
        return None
    variable, *parameters = map(pattern_of, annotation.arguments)
    position = head.arguments.index(variable) if variable in head.arguments else -1
    rest = [*head.arguments[:position], *head.arguments[position + 1 :], *parameters]
    is_plain = position >= 0 and not is_ground(variable) and variable not in variables_in(rest)
    if choices := _choices(annotation):
        flat = tuple(part for value, p in choices for part in (pattern_of(value), as_value(p)))
        return WrittenDistribution(position, FINITE, flat, span) if is_plain else None
    family = SYNONYMS.get(annotation.name, annotation.name)
    if family not in FAMILIES or (family == "uniform" and len(parameters) == 1):
        return None
    names = ",".join(FAMILIES[family].parameters)
    is_fitting = len(parameters) == len(FAMILIES[family].parameters)
    if not (is_fitting and is_plain and isinstance(annotation.arguments[0], Variable)):
        form = code(f"{annotation.name}(X,{names})")
        raise NotUnderstood(
            annotation, f"expected {form}, where {code('X')} is one argument of the head"
        )
    if any(isinstance(parameter, ListTerm) for parameter in annotation.arguments):
        raise NotUnderstood(annotation, "Causelog does not read multivariate distributions")
    try:
        if are_ground(parameters):
            law_of((family, *parameters))
    except EvaluationError as error:
        raise InvalidProbability(annotation, str(error)) from None
    return WrittenDistribution(position, family, tuple(parameters), span)


def why_invalid(probability: float) -> Prose | None:
    is_valid = -PROBLOG_TOLERANCE <= probability <= 1 + PROBLOG_TOLERANCE
    return None if is_valid else f"{probability:.12g} is not between 0 and 1"


def without_rounding_error(probability: float) -> float:
    """A computed weight may be a hair outside the range from 0 to 1."""
    return min(max(probability, 0.0), 1.0)


def _without_map_query(term: Term) -> Term:
    match term:
        case Compound("map_query", (inner,)):
            return inner
    return term


def _annotated(part: Term) -> tuple[Term, Term | None]:
    match part:
        case Compound("::", (annotation, atom)):
            return atom, _without_map_query(annotation)
        case Compound(":", (atom, annotation)) if _is_annotation(annotation):
            return _without_map_query(atom), annotation
        case Compound("\\+" | "not", (inner,)):
            atom, weight = _annotated(inner)
            return part._replace(arguments=(atom,), end=atom.end), weight
    return part, None


def _is_annotation(term: Term) -> bool:
    """After a colon, anything else is a goal in one of ProbLog's scopes."""
    if isinstance(term, Compound):
        is_arithmetic = is_function(Predicate(term.name, len(term.arguments)))
        return is_arithmetic or term.name == "t" or term.name in _DISTRIBUTIONS
    return not (isinstance(term, Constant) and isinstance(term.value, str))


def _outcomes(head: Literal, annotation: Term) -> Iterator[tuple[Literal, Pattern | None]]:
    """A distribution over a written list is a disjunction with one head for each value."""
    if (choices := _choices(annotation)) is None:
        yield head, _probability(annotation)
        return
    assert isinstance(annotation, Compound)
    for value, probability in choices:
        binding = {pattern_of(annotation.arguments[0]): pattern_of(value)}
        arguments = tuple(substitute(argument, binding) for argument in head.arguments)
        yield head._replace(arguments=arguments), probability


def _choices(annotation: Term) -> list[tuple[Term, Pattern | None]] | None:
    match annotation:
        case Compound("uniform", (Variable(), ListTerm(values, None))) if values:
            return [(value, 1 / len(values)) for value in values]
        case Compound("discrete" | "finite", (Variable(), ListTerm(pairs, None))) if pairs:
            return _with_remainder([_weighted_value(pair) for pair in pairs])
    return None


def _with_remainder(
    choices: list[tuple[Term, Pattern | None]],
) -> list[tuple[Term, Pattern | None]]:
    """cplint always picks a value, and so gives the last one whatever the others leave."""
    *others, (last, stated) = choices
    weights: list[Pattern] = [weight for _, weight in others]
    if stated is None or None in weights:
        return choices
    if not are_ground(weights):
        return [*others, (last, reduce(lambda rest, p: structure("-", (rest, p)), weights, 1))]
    rest = without_rounding_error(1 - math.fsum(weights))
    is_complete = is_ground(stated) and stated > rest - PROBLOG_TOLERANCE
    return choices if is_complete else [*others, (last, rest)]


def _weighted_value(pair: Term) -> tuple[Term, Pattern | None]:
    match pair:
        case Compound(":", (value, weight)):
            return value, _probability(weight)
    raise NotUnderstood(pair, f"expected {code('Value:Probability')}")


def _probability(annotation: Term) -> Pattern | None:
    match annotation:
        case Compound("t", _):
            return None
        case Constant("?"):
            raise NotUnderstood(annotation, "a disjunction cannot mix decisions and probabilities")
        case Compound(name, _) if name in _DISTRIBUTIONS:
            form = " in this form" if name in (*FAMILIES, "discrete", FINITE) else ""
            raise NotUnderstood(
                annotation, f"Causelog does not read {code(name)} distributions{form}"
            )
        case Compound("nn", _):
            raise NotUnderstood(annotation, "Causelog does not run neural networks")
        case Compound(name, arguments) if not is_function(Predicate(name, len(arguments))):
            reason = f"this is no probability: {code(name)} is no arithmetic function"
            raise InvalidProbability(annotation, reason)
    expression = pattern_of(annotation)
    if not is_ground(expression):
        return expression
    try:
        probability = float(evaluate(expression))
    except (EvaluationError, OverflowError) as error:
        raise InvalidProbability(annotation, f"this is no probability: {error}") from None
    if problem := why_invalid(probability):
        raise InvalidProbability(annotation, f"the probability {problem}")
    return without_rounding_error(probability)
