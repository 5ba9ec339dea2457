"""The instances of a clause that one reversal fits, so that it can be written with variables."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from causelog.causal.rivals.reversal import Reversal
from causelog.causal.verification import Verification
from causelog.model.atoms import Atom, atom_of
from causelog.model.causal_model import CausalModel, Edge
from causelog.program.clauses import Clause, Literal, Role, is_auxiliary
from causelog.program.patterns import Var, match_all, substitute, variables_in
from causelog.values import Row, Value


class LikeInstances(NamedTuple):
    """Instances that are built like one example."""

    variables: tuple[Var, ...]
    templates: dict[Atom, Literal]
    """The atoms that the example's new clauses mention, with variables for its individuals."""
    members: dict[Row, dict[Atom, Atom]]
    """For the values of each alike instance, its counterparts of those atoms."""


def family_of(
    verification: Verification, clause: int, reversal: Reversal, edges: Iterable[Edge]
) -> LikeInstances | None:
    """Members rewrite disjoint sets of nodes, so their reversals do not disturb each other."""
    model = verification.model
    bindings = _bindings(model, clause, reversal.edge)
    if not bindings:
        return None
    variable_for = {value: variable for variable, value in reversed(bindings.items())}
    nodes = (node for own, table in reversal.tables.items() for node in (own, *table.parents))
    templates = {
        atom: Literal(
            model.atoms.predicates[atom],
            tuple(variable_for.get(value, value) for value in model.atoms.arguments[atom]),
            model.program.clauses[clause].span,
        )
        for node in nodes
        for atom in model.atoms_of(node)
    }
    used = variables_in(argument for own in templates.values() for argument in own.arguments)
    family = LikeInstances(
        tuple(variable for variable in bindings if variable in used), templates, {}
    )
    taken: set[Atom] = set()
    for edge in reversal.edge, *edges:
        values = _bindings(model, clause, edge)
        images = _images(model, templates, values)
        if images and _is_alike(verification, reversal, images):
            rewritten = {images[node] for node in reversal.tables}
            if taken.isdisjoint(rewritten):
                taken |= rewritten
                family.members[tuple(values[variable] for variable in family.variables)] = images
    return family if family.variables and family.members else None


def conditions_for(model: CausalModel, clause: int, family: LikeInstances) -> list[str] | None:
    """Goals that may pick out the family's members: the conditions of the clauses it replaces."""
    program = model.program
    goals = list(_conditions(model, program.clauses[clause]))
    for atom, template in family.templates.items():
        if _bound_by(goals).issuperset(family.variables):
            break
        source = model.clauses_of(atom)[0]
        renaming: dict[Var, Value] = {v: Var(f"{v.name}{atom}") for v in source.variables()}
        for own, theirs in zip(source.heads[0].arguments, template.arguments, strict=False):
            if type(own) is Var:
                renaming[own] = theirs
        for goal in _conditions(model, source):
            arguments = tuple(substitute(argument, renaming) for argument in goal.arguments)
            goals.append(goal._replace(arguments=arguments))
    if not _bound_by(goals).issuperset(family.variables):
        return None
    return list(dict.fromkeys(goal.show({}) for goal in sorted(goals, key=lambda g: g.negated)))


def _conditions(model: CausalModel, clause: Clause) -> Iterator[Literal]:
    for literal in clause.body:
        is_logical = model.program.roles[literal.predicate] in (Role.EXTERNAL, Role.INTERNAL)
        if is_logical and not is_auxiliary(literal.predicate):
            yield literal


def _bound_by(goals: list[Literal]) -> set[Var]:
    return set(variables_in(a for goal in goals if not goal.negated for a in goal.arguments))


def _bindings(model: CausalModel, clause: int, edge: Edge) -> dict[Var, Value]:
    """The values of the named variables in the clause's head and in the cause."""
    links = model.links(*model.route(*edge)[-2:])
    if not (link := next((link for link in links if link.instance.clause == clause), None)):
        return {}
    instance, cause, literal = link
    effect, arguments = atom_of(instance.head), model.atoms.arguments
    for head in model.program.clauses[clause].heads:
        found: dict[Var, Value] = {}
        is_head = head.predicate == model.atoms.predicates[effect]
        if is_head and match_all(head.arguments, arguments[effect], found):
            match_all(literal.arguments, arguments[atom_of(cause)], found)
            break
    return {v if str(v) != "_" else Var(f"Any{i}"): x for i, (v, x) in enumerate(found.items())}


def _images(
    model: CausalModel, templates: dict[Atom, Literal], values: dict[Var, Value]
) -> dict[Atom, Atom] | None:
    images = {}
    for atom, template in templates.items():
        row = tuple(substitute(argument, values) for argument in template.arguments)
        if (image := model.atoms.numbers[template.predicate].get(row)) is None:
            return None
        images[atom] = image
    return images if len(set(images.values())) == len(images) else None


def _is_alike(verification: Verification, reversal: Reversal, images: dict[Atom, Atom]) -> bool:
    model = verification.model

    def fits(node: Atom) -> bool:
        image, causes = images[node], model.parents.get(node, ())
        return (
            not verification.blocks.of(image)
            and model.atoms_of(image) == [images[atom] for atom in model.atoms_of(node)]
            and list(model.parents.get(image, ())) == [images[cause] for cause in causes]
            and all(
                verification.is_forced((images[cause], image))
                == verification.is_forced((cause, node))
                for cause in causes
            )
            and model.mechanism(image).shape == model.mechanism(node).shape
        )

    return all(map(fits, reversal.tables))
