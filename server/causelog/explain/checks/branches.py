"""Reports the loops whose direction depends on a random branch, with the order in each branch."""

from collections.abc import Iterable

from causelog.causal.branches import Branch
from causelog.causal.cycles import Loop, shortest_witness
from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.explain.checks.witnesses import chain, link_labels
from causelog.graphs import reachable, restrict
from causelog.model.atoms import GroundLiteral, atom_of
from causelog.model.causal_model import CausalModel, Node
from causelog.program.clauses import is_auxiliary
from causelog.program.continuous.formulas import show_formula
from causelog.program.continuous.measures import TEST
from causelog.prose import Prose, code, counted, listed
from causelog.source import Span

BRANCH_DEPENDENT_DIRECTION = Check("branch-dependent-direction", Severity.WARNING)

_MOST_SHOWN = 4
_ADVICE = (
    "Every single run is acyclic, but no one causal graph predicts this program's interventions. "
    f"{code('causelog compare')} shows how far a learned graph would be off."
)


def branch_diagnostic(model: CausalModel, group: list[Loop]) -> Diagnostic:
    """For loops that the same clauses make. It shows the first."""
    loop = group[0]
    nodes = [code(model.show(node)) for node in sorted(_named(model, loop.vertices))]
    switches = {atom_of(literal): None for branch in loop.branches for literal in branch.condition}
    message = (
        f"the causal order of {listed(nodes, most=4)} depends on "
        f"{listed((code(show_condition(model, atom)) for atom in switches), most=3)}"
    )
    notes = [_order(model, branch) for branch in loop.branches[:_MOST_SHOWN]]
    if others := loop.branches[_MOST_SHOWN:]:
        notes.append(f"It has {counted(len(others), 'more branch', 'more branches')}.")
    if group[1:]:
        notes.append(f"The same clauses make {counted(len(group), 'separate loop')}.")
    labels = link_labels(model, shortest_witness(model, [loop]).links)
    span = min(label.span for label in labels)
    return BRANCH_DEPENDENT_DIRECTION.at(span, message, labels=labels, notes=[*notes, _ADVICE])


def loop_at(model: CausalModel, loops: list[Loop], diagnostic: Span) -> Loop | None:
    """The first branching loop that is reported there."""
    branching = (loop for loop in loops if loop.branches)
    return next((b for b in branching if branch_diagnostic(model, [b]).span == diagnostic), None)


def show_condition(model: CausalModel, literal: GroundLiteral, depth: int = 3) -> str:
    """An auxiliary atom is shown as the goals that it stands for."""
    atom = atom_of(literal)
    predicate = model.atoms.predicates[atom]
    if not is_auxiliary(predicate):
        return model.atoms.show(literal)
    if predicate.name.startswith(TEST):
        text = show_formula(model.atoms.arguments[atom][0])
    else:
        bodies = [instance.causes for instance in model.instances_of(atom)]
        ways = [",".join(show_condition(model, c, depth - 1) for c in b) for b in bodies[:depth]]
        text = ";".join(ways + ["…"] * (len(bodies) > depth))
    return text if literal >= 0 else f"\\+({text})"


def _named(model: CausalModel, vertices: Iterable[Node]) -> list[Node]:
    """The nodes, or the user's own definitions if there are too few to show an order."""
    named = [v for v in vertices if not is_auxiliary(model.atoms.predicates[v])]
    nodes = [vertex for vertex in named if vertex not in model.definitions]
    return nodes if nodes[1:] else named


def _order(model: CausalModel, branch: Branch) -> Prose:
    nodes = _named(model, branch.causes)
    passed = branch.causes.keys() - set(nodes)
    between = restrict(branch.causes, passed)
    chains: list[list[Node]] = []
    for effect in nodes[:100]:
        behind = reachable(between, passed.intersection(branch.causes[effect]))
        causes = {c: None for v in (effect, *behind) for c in branch.causes[v] if c not in passed}
        for cause in causes:
            if extended := next((own for own in chains if own[-1] == cause), None):
                extended.append(effect)
            else:
                chains.append([cause, effect])
    condition = listed(code(show_condition(model, literal)) for literal in branch.condition)
    arrows = listed((chain(list(map(model.show, own))) for own in chains), most=4)
    return f"When {condition}: {arrows or 'none of them causes another'}."
