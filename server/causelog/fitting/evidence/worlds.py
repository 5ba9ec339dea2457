"""A model with its observations and its database, indexed by individual."""

from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from causelog.causal.verification import Verification
from causelog.fitting.evidence.runs import scored_variables
from causelog.fitting.observations import Observations
from causelog.model.causal_model import Edge, Node
from causelog.values import Predicate, Row, Value


class VariableRelation(NamedTuple):
    """The variables of one predicate. A many-valued one lacks the argument that holds its value."""

    predicate: Predicate
    arity: int


class Kind(NamedTuple):
    """What the edges of one pool have in common."""

    clauses: tuple[int, ...]
    cause: VariableRelation
    effect: VariableRelation
    shared: tuple[int, ...]
    """For each argument of the cause, its position in the effect, or -1."""


class ObservedWorld:
    """One run over many individuals."""

    def __init__(self, verification: Verification, observations: Observations) -> None:
        self.verification, self.observations = verification, observations
        self.model, self.restrictions = verification.model, verification.restrictions
        self.database = verification.grounding.conditions.database

    @cached_property
    def subjects(self) -> dict[Node, tuple[VariableRelation, Row]]:
        """For each variable, its relation and the individuals that it is about."""
        model, relations = self.model, dict[Hashable, VariableRelation]()
        subjects = {}
        for node in model.nodes:
            row = model.atoms.arguments[node]
            if node in model.members:
                rows = [model.atoms.arguments[atom] for atom in model.members[node]]
                row = tuple(own[0] for own in zip(*rows, strict=False) if len(set(own)) == 1)
            key = model.atoms.predicates[node], len(row)
            subjects[node] = (
                relations.get(key) or relations.setdefault(key, VariableRelation(*key)),
                row,
            )
        return subjects

    @cached_property
    def scored(self) -> dict[tuple[VariableRelation, Row], Node]:
        nodes = scored_variables(self.model, self.observations)
        return {self.subjects[node]: node for node in nodes}

    def is_scored(self, node: Node) -> bool:
        return self.scored.get(self.subjects[node]) == node

    def kind_of(self, edge: Edge) -> Kind:
        (cause, own), (effect, theirs) = self.subjects[edge[0]], self.subjects[edge[1]]
        shared = tuple([theirs.index(value) if value in theirs else -1 for value in own])
        return Kind(self.model.parents[edge[1]][edge[0]], cause, effect, shared)

    @cached_property
    def causes_by_kind(self) -> dict[Kind, dict[Node, list[Node]]]:
        """For each kind of edge, its effects, each with its causes."""
        kinds: dict[Kind, dict[Node, list[Node]]] = {}
        for edge in self.model.edges():
            kinds.setdefault(self.kind_of(edge), {}).setdefault(edge[1], []).append(edge[0])
        return kinds

    @cached_property
    def traits(self) -> dict[tuple[Predicate, int], set[Value]]:
        """The individuals that stand in each argument of the database's facts."""
        return {
            (predicate, position): {row[position] for row in rows}
            for predicate, rows in self.database.facts.items()
            for position in range(predicate.arity)
        }

    @cached_property
    def links(self) -> dict[Value, set[Value]]:
        """For each individual, those with which it shares a fact."""
        links: dict[Value, set[Value]] = {}
        for predicate, rows in self.database.facts.items():
            for row in rows if predicate.arity > 1 else ():
                for value in row:
                    links.setdefault(value, set()).update(row)
        return links
