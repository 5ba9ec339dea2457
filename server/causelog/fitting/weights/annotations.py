"""Where the weights of clauses are written, and the edits that change those numbers alone."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import floor, fsum, log10
from typing import NamedTuple

from causelog.diagnostics import Edit, with_edits
from causelog.program.clauses import is_auxiliary
from causelog.program.continuous.distributions import FINITE
from causelog.program.heads import alternatives, is_empty_head, split_clause
from causelog.program.patterns import Var, is_ground, pattern_of, variables_in
from causelog.program.program import Program
from causelog.program.sections import Written
from causelog.source import Sources, Span, text_at
from causelog.syntax.lone_terms import TermError, parse_term
from causelog.syntax.terms import Compound, Constant, ListTerm, Term, Variable, subterms
from causelog.values import Row, show

_DECIMALS = 6
_DIGITS_OF_A_SMALL_WEIGHT = 4


class AnnotatedClause(NamedTuple):
    """The text of a clause whose weights are numbers or `t(...)`."""

    written: Written
    annotations: tuple[Term, ...]
    """One for each head."""
    remainder: Term | None
    """That of cplint's empty head."""

    def span(self, position: int) -> Span:
        return self.written.place(self.annotations[position])

    def is_learnable(self, position: int) -> bool:
        annotation = self.annotations[position]
        return isinstance(annotation, Compound) and annotation.name == "t"

    def first_guess(self, position: int) -> float | None:
        """The `0.3` of `t(0.3)`."""
        match self.annotations[position]:
            case Compound("t", (Constant(int() | float() as guess), *_)) if 0 <= guess <= 1:
                return float(guess)
        return None

    @property
    def keys(self) -> tuple[Var, ...]:
        """The `X` of `t(_,X)`."""
        learnable = (a for a in self.annotations if isinstance(a, Compound) and a.name == "t")
        return tuple(variables_in(pattern_of(key) for a in learnable for key in a.arguments[1:]))

    def edits(self, numbers: Sequence[str | None]) -> list[Edit]:
        """`numbers` has one for each head and one for none. `None` keeps what is written."""
        pairs = zip((*self.annotations, self.remainder), numbers, strict=True)
        return [Edit(self.written.place(term), new) for term, new in pairs if term and new]

    def copies(self, sources: Sources, numbers: Mapping[Row, Sequence[str | None]]) -> Edit:
        """One clause for each value of the keys, since one number cannot say them all."""
        whole = self.written.span
        variables = [term for term in subterms(self.written.term) if isinstance(term, Variable)]
        copies = []
        for keys, own in numbers.items():
            values, edits = dict(zip(self.keys, keys, strict=True)), self.edits(own)
            replaced = [edit.span for edit in edits]
            for variable in variables:
                span = self.written.place(variable)
                is_free = not any(other.start <= span.start < other.end for other in replaced)
                if is_free and (key := Var(variable.name)) in values:
                    edits.append(Edit(span, _as_operand(show(values[key]))))
            moved = (
                Edit(Span("", start - whole.start, end - whole.start), new)
                for (_, start, end), new in edits
            )
            copies.append(with_edits(text_at(sources, whole), moved))
        return Edit(whole, sources[whole.path].line_break.join(copies))


class AnnotatedClauses:
    """The text of each clause's weights."""

    def __init__(self, program: Program, sources: Sources) -> None:
        self._program, self._sources = program, sources

    def get(self, index: int) -> AnnotatedClause | None:
        """`None` if the clause's weights are computed, or are not written as numbers."""
        clause = self._program.clauses[index]
        stated = self._program.distributions.get(clause.span)
        is_written = clause.probabilities and not is_auxiliary(clause.heads[0].predicate)
        if not is_written or not all(map(is_ground, clause.probabilities)):
            return None
        if (stated and stated.family != FINITE) or not (written := self._text_of(clause.span)):
            return None
        annotations: list[Term] = []
        remainder = None
        for atom, annotation in alternatives(split_clause(written.term)[0]):
            match annotation:
                case _ if is_empty_head(atom):
                    remainder = annotation
                case Compound("discrete" | "finite", (Variable(), ListTerm(pairs))):
                    annotations += [p.arguments[1] for p in pairs if isinstance(p, Compound)]
                case None | Compound("uniform") | Constant(str()):
                    return None
                case _:
                    annotations.append(annotation)
        if len(annotations) != len(clause.probabilities):
            return None
        return AnnotatedClause(written, tuple(annotations), remainder)

    def _text_of(self, span: Span) -> Written | None:
        """A plain fact was read without the grammar, so it has no term yet."""
        if written := self._written.get(span):
            return written
        try:
            return Written(parse_term(text_at(self._sources, span)), span, span.start)
        except TermError:
            return None

    @cached_property
    def _written(self) -> dict[Span, Written]:
        return {written.span: written for written in self._program.written}


def as_numbers(weights: Sequence[float], is_free: Sequence[bool]) -> list[str | None]:
    """The free weights of one distribution as decimals, with the total that they had."""
    free = {n: weight for n, weight in enumerate(weights) if is_free[n]}
    smallest = min(filter(None, free.values()), default=1)
    decimals = min(max(_DECIMALS, _DIGITS_OF_A_SMALL_WEIGHT - 1 - floor(log10(smallest))), 15)
    units = {n: round(weight * 10**decimals) for n, weight in free.items()}
    total = floor(fsum(free.values()) * 10**decimals * (1 + 1e-15) + 1e-3)
    units[max(units, key=units.__getitem__)] += min(total, 10**decimals) - sum(units.values())

    def decimal(count: int) -> str:
        whole, part = divmod(count, 10**decimals)
        return f"{whole}.{f'{part:0{decimals}}'.rstrip('0') or 0}"

    return [decimal(units[n]) if n in units else None for n in range(len(weights))]


def _as_operand(value: str) -> str:
    return f"({value})" if value.startswith("-") else value
