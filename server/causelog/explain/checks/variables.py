"""Lints about the variables of one rule, as it was typed."""

from collections import Counter
from collections.abc import Collection, Iterator

from causelog.diagnostics import Check, Diagnostic, Edit, Fix, Label, Severity
from causelog.explain.checks.fixes import insertion
from causelog.program.arithmetic import ARITHMETIC_COMPARISONS
from causelog.program.heads import is_annotated, split_clause
from causelog.program.plain_statements import COLLECTORS
from causelog.program.sections import Written
from causelog.prose import closest, code
from causelog.source import Sources, Span, text_at
from causelog.syntax.terms import Compound, Term, Variable, operands, subterms

SINGLETON_VARIABLE = Check("singleton-variable", Severity.WARNING)
GOAL_ORDER = Check("goal-order", Severity.WARNING)
BRANCH_VARIABLE = Check("branch-variable", Severity.WARNING)

_NEGATIONS = {"\\+", "not", "\\="}
_NEEDS_VALUES = {*_NEGATIONS, *ARITHMETIC_COMPARISONS, "\\==", "==", "is"}
_BINDS_NOTHING = (_NEEDS_VALUES - {"is"}) | {"forall", "dif"}


def variable_diagnostics(written: Written, sources: Sources) -> Iterator[Diagnostic]:
    head, body = split_clause(written.term)
    if body is not None and _variables(body):
        goals = operands(body, ",")
        yield from _singletons(written, head, goals)
        yield from _tests_before_binding(written, head, goals, sources)
        yield from _branch_variables(written, head, goals)


def _variables(*terms: Term) -> list[Variable]:
    return [part for term in terms for part in subterms(term) if isinstance(part, Variable)]


def _names(*terms: Term) -> set[str]:
    return {variable.name for variable in _variables(*terms)} - {"_"}


def _bound_by(goal: Term) -> set[str]:
    match goal:
        case Compound(name) if name in _BINDS_NOTHING:
            return set()
        case Compound(name, (_, _, result)) if name in COLLECTORS:
            return _names(result)
        case Compound("is", (result, _)):
            return _names(result)
    return _names(goal)


def _singletons(written: Written, head: Term, goals: list[Term]) -> Iterator[Diagnostic]:
    """A lone variable is ordinary in these languages, so only the signs of a typo count."""
    everywhere = _variables(head, *goals)
    uses = Counter(variable.name for variable in everywhere)
    lone = [v for v in everywhere if uses[v.name] == 1 and not v.name.startswith("_")]
    in_head = [variable for variable in lone if variable.start < head.end]
    in_body = lone[len(in_head) :]
    repeated = [name for name, count in uses.items() if count > 1 and name != "_"]
    stranded = [
        variable
        for goal in goals
        if len(own := _variables(goal)) == 1
        for variable in own
        if variable in in_body
    ]
    for variable in in_head:
        yield from _missing_comma(written, variable, uses.keys())
    for variable in in_body if in_head else lone:
        meant = _misspelling_of(variable.name, repeated + [v.name for v in in_head if in_body])
        partners = [v for v in (in_head or in_body) if v != variable]
        if (
            not meant
            and len(partners) == 1
            and (len(in_body) == 1 if in_head else variable in stranded)
        ):
            meant = None if partners[0] in stranded else partners[0].name
        if meant:
            place = written.place(variable)
            twin = next(v for v in everywhere if v.name == meant)
            yield SINGLETON_VARIABLE.at(
                place,
                f"{code(variable.name)} occurs only once; did you mean {code(meant)}?",
                labels=[Label(place, "nothing else uses this"), Label(written.place(twin), "")],
                notes=[f"If any value will do, write {code('_')}."],
                fixes=[
                    Fix(f"Change to {code(meant)}", (Edit(place, meant),)),
                    Fix(f"Change to {code('_')}", (Edit(place, "_"),)),
                ],
            )


def _missing_comma(
    written: Written, lone: Variable, names: Collection[str]
) -> Iterator[Diagnostic]:
    halves = ((lone.name[:n], lone.name[n:]) for n in range(1, len(lone.name)))
    if meant := next((f"{a},{b}" for a, b in halves if a in names and b in names), None):
        place = written.place(lone)
        yield SINGLETON_VARIABLE.at(
            place,
            f"{code(lone.name)} occurs only once; did you mean {code(meant)}?",
            fixes=[Fix(f"Change to {code(meant)}", (Edit(place, meant),))],
        )


def _misspelling_of(name: str, others: list[str]) -> str | None:
    """`State0` beside `State` is a naming scheme, and so is `X` beside `Xs`."""

    def stem(word: str) -> str:
        return word.rstrip("0123456789_")

    unrelated = [o for o in others if stem(o) not in name and stem(name) not in o and len(o) > 2]
    same_letters = (o for o in others if o != name and o.lower() == name.lower() and len(o) > 2)
    return next(same_letters, None) or (closest(name, unrelated) if len(name) > 2 else None)


def _tests_before_binding(
    written: Written, head: Term, goals: list[Term], sources: Sources
) -> Iterator[Diagnostic]:
    """The caller may bind the head's variables, so those never count."""
    first_binder = dict.fromkeys(_names(head), -1)
    for index, goal in enumerate(goals):
        first_binder = dict.fromkeys(_bound_by(goal), index) | first_binder
    for index, goal in enumerate(goals):
        if not isinstance(goal, Compound) or goal.name not in _NEEDS_VALUES:
            continue
        late = sorted(name for name in _names(goal) if first_binder.get(name, -1) > index)
        if not late:
            continue
        name = max(late, key=first_binder.__getitem__)
        place, binder = written.place(goal), written.place(goals[first_binder[name]])
        outcome = "tests all its values at once" if goal.name in _NEGATIONS else "goes wrong"
        yield GOAL_ORDER.at(
            place,
            f"{code(name)} has no value yet, so the engine {outcome} here",
            labels=[Label(place, "needs it"), Label(binder, "binds it")],
            notes=["Causelog reads the goal as if it came later. ProbLog and cplint do not."],
            fixes=_moving(place, written.place(goals[index + 1]), binder, sources),
        )


def _moving(goal: Span, following: Span, binder: Span, sources: Sources) -> Iterator[Fix]:
    """Only where no bracket or comment is in the way."""
    removed = goal._replace(end=following.start)
    text, after = text_at(sources, goal), sources[binder.path].text[binder.end :].lstrip()
    if text_at(sources, removed)[len(text) :].strip() == "," and after.startswith((",", ".")):
        edits = Edit(removed, ""), insertion(binder, binder.end, f", {text}")
        yield Fix("Move the goal to where it has its values", edits)


def _branch_variables(written: Written, head: Term, goals: list[Term]) -> Iterator[Diagnostic]:
    """ProbLog needs every variable of a probabilistic clause to have a value on every branch."""
    for goal in goals if is_annotated(written.term) else ():
        if len(branches := operands(goal, ";")) < 2:
            continue
        outside = _names(head).union(*(_bound_by(other) for other in goals if other is not goal))
        per_branch = [
            {name for part in operands(branch, ",") for name in _bound_by(part)}
            for branch in branches
        ]
        partial = set().union(*per_branch) - set.intersection(*per_branch) - outside
        if variable := next((v for v in _variables(goal) if v.name in partial), None):
            lacking = next(
                b for b, own in zip(branches, per_branch, strict=True) if variable.name not in own
            )
            yield BRANCH_VARIABLE.at(
                written.place(variable),
                f"{code(variable.name)} has no value in another branch of this random clause",
                labels=[
                    Label(written.place(variable), "bound here"),
                    Label(written.place(lacking), "but not here"),
                ],
                notes=[
                    "ProbLog stops with a non-ground probabilistic clause when that branch holds. "
                    "Write a clause for each branch, or move the disjunction into a definition."
                ],
            )
