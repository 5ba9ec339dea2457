"""The operators in force at a place in a file: the engines' own, and those it declares."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from causelog.syntax.terms import Compound, Constant, ListTerm, Term, subterms

ARGUMENT_PRIORITY = 999
CLAUSE_PRIORITY = 1200
_PLACES = {
    **dict.fromkeys(("fx", "fy"), "prefix"),
    **dict.fromkeys(("xfx", "xfy", "yfx"), "infix"),
    **dict.fromkeys(("xf", "yf"), "postfix"),
}


class Operator(NamedTuple):
    """A name that can stand before, between or after its operands."""

    priority: int
    shape: str
    name: str

    @property
    def left_limit(self) -> int:
        """The highest priority that the left operand may have."""
        return self.priority - (self.shape[0] == "x")

    @property
    def right_limit(self) -> int:
        return self.priority - (self.shape[-1] == "x")


class Operators:
    """A table that never changes. Two are equal when the same declarations made them."""

    def __init__(self, declarations: tuple[Operator, ...]) -> None:
        self._declarations = declarations
        self._hash = hash(declarations)
        latest = {(_PLACES[each.shape], each.name): each for each in declarations}
        self.prefix, self.infix, self.postfix = (
            {name: each for (at, name), each in latest.items() if at == place and each.priority}
            for place in ("prefix", "infix", "postfix")
        )
        self.names = {*self.prefix, *self.infix, *self.postfix}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Operators) and self._declarations == other._declarations

    def __hash__(self) -> int:
        return self._hash

    def after(self, statement: Term) -> Operators:
        """The table for what follows a statement; this very one if it declares nothing."""
        match statement:
            case Compound(":-" | "?-", (goal,)) if declared := tuple(_declared_by(goal)):
                kept = (each for each in self._declarations if each not in declared)
                return Operators((*kept, *declared))
        return self


def _declared_by(goal: Term) -> Iterator[Operator]:
    # Looking at every subterm also covers the export list of a module.
    for part in subterms(goal):
        match part:
            case Compound("op", (Constant(int(priority)), Constant(str(shape)), names)):
                if shape in _PLACES and 0 <= priority <= CLAUSE_PRIORITY:
                    yield from (Operator(priority, shape, name) for name in _atoms(names))
            case Compound("library", (Constant(str(library)),)):
                yield from _LIBRARIES.get(library, ())


def _atoms(names: Term) -> Iterator[str]:
    match names:
        case Constant(str(name)) | Compound(":", (_, Constant(str(name)))):
            yield name
        case ListTerm(items):
            for item in items:
                yield from _atoms(item)


def _table(rows: Iterable[tuple[int, str, str]]) -> tuple[Operator, ...]:
    return tuple(
        Operator(priority, shape, name) for priority, shape, names in rows for name in names.split()
    )


NECKS = ("<-", ":=", "=>")
"""These join a head to its body in a clause without `:-`. Elsewhere the table applies."""

# The union of SWI-Prolog, ProbLog and cplint. Arithmetic follows SWI-Prolog. `::` and `~` follow
# ProbLog in binding more loosely than `\+`, which cplint's programs never depend on.
STANDARD = Operators(
    _table(
        [
            (1200, "xfx", ":- --> ==>"),
            (1200, "fx", ":- ?-"),
            (1200, "fy", "abducible map_query"),
            (1150, "fx", "action mcaction discontiguous dynamic initialization meta_predicate"),
            (1150, "fx", "module_transparent multifile public table thread_initialization"),
            (1150, "fx", "thread_local volatile"),
            (1100, "xfy", ";"),
            (1050, "xfy", "-> *->"),
            (1000, "xfy", "&"),
            (975, "xfy", ":: ~"),
            (950, "yfx", "<-"),
            (950, "fx", "<-"),
            (900, "fy", r"\+ not tnot ~"),
            (800, "xfx", ":="),
            (700, "yfx", "=>"),
            (700, "xfx", r"< = =.. =@= \=@= =:= =< == =\= > >= @< @=< @> @>= \= \== as is >:< :<"),
            (700, "xfx", "~= ~== ~=/= ~< ~=< ~> ~>="),
            (600, "xfy", ":"),
            (500, "yfx", r"+ - /\ \/ xor # ><"),
            (400, "yfx", "* / // << >> div divmod mod rdiv rem tdiv"),
            (200, "xfy", "**"),
            (200, "xfy", "^"),
            (200, "fy", r"+ - \ \\ # -# ~="),
            (1, "fx", "$"),
        ]
    )
)

_CONSTRAINTS = _table(
    [
        (760, "yfx", "#<==>"),
        (750, "xfy", "#==>"),
        (750, "yfx", "#<=="),
        (740, "yfx", "#\\/"),
        (730, "yfx", "#\\"),
        (720, "yfx", "#/\\"),
        (710, "fy", "#\\"),
        (700, "xfx", r"#> #< #>= #=< #= #\= in ins in_set"),
        (450, "xfx", ".."),
    ]
)
_R = _table([(400, "yfx", "$ @"), (100, "yfx", ".")])
_LIBRARIES = {
    "clpfd": _CONSTRAINTS,
    "real": _R,
    "cplint_r": _R,
    "record": _table([(1150, "fx", "record")]),
    "persistency": _table([(1150, "fx", "persistent")]),
}
