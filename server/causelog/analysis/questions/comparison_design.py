"""The design of a comparison: which nodes the learner sees, and their samples."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from causelog.analysis.questions.asking import Groundings
from causelog.analysis.questions.samples import sampled
from causelog.causal.verification import Verification
from causelog.fitting.comparison.results import ComparedVariable
from causelog.graphs import reachable
from causelog.inference.errors import TYPED, UNANSWERABLE, QueryError, misuse
from causelog.inference.scenarios import Goal, Scenario, requested, shown
from causelog.inference.variables import as_variable
from causelog.model.atoms import atom_of
from causelog.model.causal_model import Node
from causelog.program.clauses import Literal
from causelog.program.continuous.measures import is_measure
from causelog.prose import Prose, code, listed

if TYPE_CHECKING:
    from causelog.fitting.comparison.experiment import ComparisonSamples

MOST_VARIABLES = 12


class ComparisonDesign:
    """The variables of a comparison, with notes on those that were left out."""

    def __init__(self, groundings: Groundings, scenario: Scenario) -> None:
        self._groundings, self._interventions = groundings, scenario.interventions
        conditioned, _ = groundings.conditioned(scenario._replace(queries=()), judged=False)
        self._model = model = groundings.verification.model
        self._settings = list(conditioned.interventions)
        self._targets = [self._node(model.program.without_value(do)) for do in self._settings]
        self.notes: list[Prose] = []
        if scenario.queries:
            budget, program = groundings.budget(), model.program
            goals = (
                goal._replace(literals=(as_variable(program, literal),))
                for goal in scenario.queries
                for literal in goal.literals
            )
            nodes = list(map(self._node, conditioned.compiled.expand_each(goals, budget)))
        else:
            connected = {node for part in model.components.around(self._targets) for node in part}
            connected -= {*self._targets, *model.noise}
            reasons = {
                "which picks the branch": _switches(groundings.verification),
                "which the program declares hidden": model.hidden,
            }
            for reason, withheld in reasons.items():
                if unseen := sorted(connected & withheld):
                    names = listed(code(model.show(node)) for node in unseen)
                    self.notes.append(f"The learner did not see {names}, {reason}.")
                    connected -= withheld
            nodes = list(connected)
        self._nodes = sorted({*nodes, *self._targets})
        if len(self._nodes) > MOST_VARIABLES:
            raise misuse(
                f"a comparison takes {MOST_VARIABLES} variables at most, and this one has "
                f"{len(self._nodes):,}; name the ones to compare"
            )
        if not groundings.verification.is_whole:
            self.notes.append("Part of the program was not read, so its variables are missing.")
        if any(requested(model.program)[1:]):
            self.notes.append("The file's own evidence and interventions were left aside.")

    def samples(self, count: int, seed: int) -> ComparisonSamples:
        import numpy as np

        from causelog.fitting.comparison.experiment import ComparisonSamples

        before = self._draw((), 2 * count, 2 * seed)
        after = self._draw(self._interventions, count, 2 * seed + 1)
        variables: list[ComparedVariable] = []
        columns: list[Any] = []
        imposed = {}
        for node, *parts in zip(self._nodes, before, after, strict=True):
            variable, column = self._coded(node, np.concatenate(parts))
            name, flaw = code(variable.name), ""
            if np.isnan(column).any():
                flaw = "has no value in some runs"
            elif not np.ptp(column[:count]):
                flaw = "never varied"
            elif node in self._targets and np.ptp(column[-count:]):
                flaw = "has many values, and the intervention does not pick one"
            if flaw and node in self._targets:
                raise QueryError(UNANSWERABLE.at(TYPED, f"{name} {flaw}"))
            if flaw:
                self.notes.append(f"{name} was left out, because it {flaw}.")
                continue
            if node in self._targets:
                imposed[len(columns)] = float(column[-1])
            variables.append(variable)
            columns.append(column)
        if len(imposed) == len(columns):
            raise QueryError(UNANSWERABLE.at(TYPED, "no other variable is left to compare"))
        training, held_out, changed = np.split(np.column_stack(columns), 3)
        return ComparisonSamples(
            variables, training, held_out, changed, imposed, shown(self._settings)
        )

    def _draw(self, interventions: tuple[Goal, ...], count: int, seed: int) -> Iterator[Any]:
        """For each node, a table with a column for each of its atoms."""
        import numpy as np

        model = self._model
        atoms = (atom for node in self._nodes for atom in model.atoms_of(node))
        literals = (model.atoms.literal(atom, model.clauses_of(atom)[0].span) for atom in atoms)
        goals = tuple(Goal((literal,), (), literal.span) for literal in literals)
        scenario = Scenario(goals, interventions=interventions)
        arrays = iter(sampled(self._groundings, scenario, count, seed).arrays())
        for node in self._nodes:
            yield np.column_stack([next(arrays) for _ in model.atoms_of(node)])

    def _coded(self, node: Node, table: Any) -> tuple[ComparedVariable, Any]:
        import numpy as np

        model = self._model
        if node in model.continuous:
            return ComparedVariable(model.show(node)), table[:, 0]
        truths, codes = np.unique(table[:, ::-1], axis=0, return_inverse=True)
        states = (int("".join(map(str, own)), 2) for own in truths.astype(int).tolist())
        levels = tuple(model.show_state(node, state) for state in states)
        return ComparedVariable(model.show(node), levels), codes.ravel().astype(float)

    def _node(self, literal: Literal) -> Node:
        model = self._model
        atom = model.atoms.find(literal)
        if atom is None or model.node_of(atom) not in model.nodes:
            name = code(shown([literal._replace(negated=False)]))
            raise misuse(f"{name} is no node of the causal graph, so no learned graph has it")
        return model.node_of(atom)


def _switches(verification: Verification) -> set[Node]:
    """The Boolean nodes that pick the branches."""
    model = verification.model
    conditions = (branch.condition for loop in verification.loops for branch in loop.branches)
    atoms = [atom_of(literal) for condition in conditions for literal in condition]
    behind = {
        vertex: causes
        for vertex, causes in model.wiring.items()
        if vertex in model.definitions and not is_measure(model.atoms.predicates[vertex])
    }
    return set(reachable(behind, map(model.node_of, atoms)))
