"""What an intervention sets, and the instances that it leaves."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from causelog.model.atoms import Atom, atom_of
from causelog.model.instances import Instance, Instances
from causelog.model.variables import sharing_coins
from causelog.values import without

if TYPE_CHECKING:
    from causelog.model.causal_model import CausalModel


def whole_settings(model: CausalModel, settings: Mapping[Atom, bool]) -> dict[Atom, bool]:
    """With the other values of each variable that is set. Denying one of two sets the other."""
    implied: dict[Atom, bool] = {}
    for atom, is_true in settings.items():
        values = _values_beside(model, atom)
        if is_true:
            implied |= dict.fromkeys(values, False)
        elif len(values) == 2 and atom in values and 0 not in model.states(values[0]):
            implied = dict.fromkeys(values, True) | implied
    return implied | dict(settings)


def intervened(model: CausalModel, settings: Mapping[Atom, bool]) -> Instances:
    """Before pruning, since an intervention can revive a dead instance."""
    instances, clauses_of = model.unpruned, model.program.clauses_of
    kept = instances.chosen([atom_of(head) not in settings for head in instances.heads])
    for atom in (atom for atom, is_true in settings.items() if is_true):
        kept.insert(Instance(clauses_of[model.atoms.predicates[atom]][0], atom, (), 1.0, None))
    return kept


def _values_beside(model: CausalModel, atom: Atom) -> list[Atom]:
    """The atoms of its variable. A pruned one belongs with the live values that share its coins."""
    if atom not in model.constants:
        return model.atoms_of(model.node_of(atom))
    atoms, predicate = model.atoms, model.atoms.predicates[atom]
    if (position := model.program.finite_positions.get(predicate)) is not None:
        key = without(atoms.arguments[atom], position)
        return [a for a in atoms.ranges[predicate] if without(atoms.arguments[a], position) == key]
    group = next((own for own in sharing_coins(model.unpruned) if atom in own), [])
    nodes = {model.node_of(other) for other in group if model.constants.get(other, True)}
    return [*group, *model.atoms_of(nodes.pop())] if len(nodes) == 1 else []
