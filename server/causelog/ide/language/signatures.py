"""How a predicate is called: names for its arguments, and the help that shows them."""

from typing import NamedTuple

from causelog.ide.language.cursor import TextCursor
from causelog.ide.language.mentions import Use
from causelog.ide.language.project import Project
from causelog.ide.language.vocabulary import SUGGESTED_GOALS, SUGGESTED_HEADS
from causelog.prose import plain
from causelog.syntax import Variable
from causelog.values import Predicate, show

_PARAMETERS = """
    query(Atom) evidence(Literal) evidence(Atom,Truth) do(Literal) do(Atom,Truth)
    findall(Template,Goal,List) bagof(Template,Goal,List) setof(Template,Goal,Set)
    aggregate_all(Aggregate,Goal,Result) forall(Condition,Action) between(Low,High,Value)
    member(Element,List) memberchk(Element,List) length(List,Length) append(Front,Back,List)
    select(Element,List,Rest) reverse(List,Reversed) sort(List,Sorted) msort(List,Sorted)
    last(List,Last) sum_list(List,Sum) max_list(List,Max) min_list(List,Min) succ(Number,Next)
    nth0(Index,List,Element) nth1(Index,List,Element) numlist(Low,High,List)
"""
_PROVIDED = {
    Predicate(name, len(names)): names
    for name, *names in (
        entry.rstrip(")").replace("(", ",").split(",") for entry in _PARAMETERS.split()
    )
}


class CallSignature(NamedTuple):
    """A predicate with a label for each argument."""

    name: str
    parameters: list[str]
    documentation: str | None


class ArgumentHelp(NamedTuple):
    """The signatures of a name, the one that fits, and the argument at the cursor."""

    signatures: list[CallSignature]
    chosen: int
    position: int


def signature_help(project: Project, offset: int) -> ArgumentHelp | None:
    cursor = TextCursor(project.files[0], offset)
    if cursor.comment or not (call := cursor.call):
        return None
    mention, position = call
    name = mention.predicate.name
    provided = [p for p in (*SUGGESTED_HEADS, *SUGGESTED_GOALS) if p.name == name]
    # The call itself is in the index, so only a definition shows that its arity is meant.
    own = [p for p in project.namesakes(name) if project.is_defined(p) or project.report(p)]
    defined = [predicate for predicate in own if project.is_defined(predicate)]
    if not (candidates := [p for p in defined or provided or own if p.arity]):
        return None
    chosen = min(candidates, key=lambda p: (p.arity <= position, p != mention.predicate, p.arity))
    if position >= chosen.arity:  # An editor would fall back on the first argument.
        return None
    return ArgumentHelp(
        [_signature(project, p) for p in candidates], candidates.index(chosen), position
    )


def variable_names(project: Project, predicate: Predicate) -> list[str]:
    """A different variable for each argument: as in the first rule, or else after the sort."""
    names = list(_PROVIDED.get(predicate) or _head_variables(project, predicate))
    for position, sort in enumerate(_sorts(project, predicate)):
        if not names[position]:
            stem = sort.title().replace("_", "") if sort.isidentifier() else "Arg"
            is_taken = stem == "Arg" or stem in names
            names[position] = f"{stem}{position + 1}" if is_taken else stem
    return names


def documentation(project: Project, predicate: Predicate) -> str | None:
    report = project.report(predicate)
    return report and plain(f"{report.role.capitalize()}. {report.meaning} Size: {report.size}.")


def _signature(project: Project, predicate: Predicate) -> CallSignature:
    pairs = zip(variable_names(project, predicate), _sorts(project, predicate), strict=True)
    parameters = [f"{name}: {sort}" if sort else name for name, sort in pairs]
    return CallSignature(show(predicate.name), parameters, documentation(project, predicate))


def _sorts(project: Project, predicate: Predicate) -> list[str]:
    report = project.report(predicate)
    return [sort * (sort != "any") for sort in report.sorts] if report else [""] * predicate.arity


def _head_variables(project: Project, predicate: Predicate) -> list[str]:
    for file in project.files:
        for use in Use.RULE, Use.CHANCE:
            for statement in file.uses.get(predicate, {}).get(use, ()):
                head = next(m for m in file.mentions_of(statement) if m.predicate == predicate)
                names = [a.name if isinstance(a, Variable) else "" for a in head.arguments]
                kept = [n * (n[:1] != "_" and n not in names[:i]) for i, n in enumerate(names)]
                return kept + [""] * (predicate.arity - len(kept))
    return [""] * predicate.arity
