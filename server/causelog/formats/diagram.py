"""A causal diagram without weights, and the program that stands for it."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from causelog.formats.names import functor_for
from causelog.values import Predicate

CONFOUNDER = Predicate("confounder", 2)
"""The hidden common cause that a two-headed edge stands for."""

_MOST_PARENTS_IN_A_TABLE = 4


class NamedDiagram(NamedTuple):
    """Named variables with their edges."""

    parents: Mapping[str, tuple[str, ...]]
    """Of every variable."""
    confounded: tuple[tuple[str, str], ...]
    """The ends of each two-headed edge."""
    roles: Mapping[str, tuple[str, ...]]
    """The variables that are marked `latent`, `exposure`, `outcome` and so on."""


def lines_of_diagram(diagram: NamedDiagram) -> Iterator[str]:
    """Each variable is true or false, and each weight is to be learned."""
    atoms = {name: functor_for(name) for name in diagram.parents}
    if header := list(_header(diagram, atoms)):
        yield from (*header, "")
    causes = {name: [atoms[parent] for parent in own] for name, own in diagram.parents.items()}
    for first, second in diagram.confounded:
        confounder = f"{CONFOUNDER.name}({atoms[first]},{atoms[second]})"
        causes[first].append(confounder)
        causes[second].append(confounder)
        yield from (f"t(_)::{confounder}.", "")
    for name, own in causes.items():
        yield from _clauses(atoms[name], own)
        yield ""


def _header(diagram: NamedDiagram, atoms: dict[str, str]) -> Iterator[str]:
    for name in diagram.roles.get("latent", ()):
        # In a pragma, a plain % would start the next comment.
        yield "% causelog: hidden " + atoms[name].replace("%", "\\u0025") + "/0"
    if diagram.confounded:
        yield f"% causelog: hidden {CONFOUNDER}"
    for role, names in diagram.roles.items():
        if role != "latent":
            yield f"% {role.capitalize()}: {', '.join(atoms[name] for name in names)}"


def _clauses(atom: str, causes: list[str]) -> Iterator[str]:
    """A full table, which can fit any dependence, or a noisy-or where that would be too long."""
    if not causes:
        yield f"t(_)::{atom}."
    elif len(causes) <= _MOST_PARENTS_IN_A_TABLE:
        for body in product(*((cause, "\\+" + cause) for cause in causes)):
            yield f"t(_)::{atom} :- {', '.join(body)}."
    else:
        yield "% A noisy-or: each cause can only raise the probability. Negate one that lowers it."
        yield f"t(_)::{atom}."
        yield from (f"t(_)::{atom} :- {cause}." for cause in causes)
