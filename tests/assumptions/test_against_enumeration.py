"""Variables, faithfulness and forced edges against enumeration, where determinism makes it hard."""

import subprocess
import sys
from collections import Counter
from itertools import combinations, product

import pytest

from assumptions.random_programs import Distribution, Generator, worlds_of
from assumptions.reference import random_model
from causelog.causal.assumptions import faithfulness, joint
from causelog.causal.cycle_effects import OutOfCycle
from causelog.causal.rivals.interventions import intervention_targets
from support import seeds, verification


class Compared:
    """The product's results for a random program, beside its distribution by brute force."""

    def __init__(self, generator):
        self.text, self.found = str(generator), verification(str(generator))
        self.model = model = self.found.model
        self.worlds = worlds_of(generator.strata)
        self.edges = [e for e in model.edges() if e[1] not in model.passed_through]
        nodes = [node for node in model.nodes if node not in model.passed_through]
        self.truth = Distribution(self.worlds, list(map(self.name, nodes)))
        self.forced = self.named(filter(self.found.is_forced, model.edges()))

    def name(self, node):
        return tuple(map(self.model.atoms.show, self.model.atoms_of(node)))

    def named(self, edges):
        return {(self.name(cause), self.name(effect)) for cause, effect in edges}

    def check_faults(self):
        for _, first, second, given in self.found.assumptions.faithfulness.faults:
            known = frozenset(map(self.name, given))
            assert self.truth.are_independent(self.name(first), self.name(second), known), self.text

    def check_rivals(self):
        rivals = self.truth.faithful_graphs()
        assert all(self.forced <= rival for rival in rivals), self.text
        return rivals


@pytest.mark.parametrize("kind", ["values", "coins", "boolean"])
def test_faithfulness_and_forced_edges_are_those_of_enumeration(kind):
    seen = Counter()
    for seed in seeds(100):
        seed = f"{kind} {seed}"
        program = (
            random_model(seed, 6) if kind == "boolean" else Generator(seed, coins=kind == "coins")
        )
        case = Compared(program)
        found, model = case.found, case.model
        if kind != "boolean":  # Each written variable is one node, with the values that can occur.
            prefixes = [{atom[:2] for atom in case.name(node)} for node in model.nodes]
            prefixes = [own for own in prefixes if own != {"co"}]
            assert len(set().union(*prefixes)) == sum(map(len, prefixes)) == len(prefixes), (
                case.text
            )
        for atoms in map(case.name, model.nodes):
            assert all(len(world.intersection(atoms)) < 2 for world in case.worlds), case.text
        if model.variables.shared_coins:  # A hidden common cause: the rivals are more than these.
            case.check_rivals()
            continue
        is_faithful = case.truth.is_faithful_to(case.named(case.edges))
        assert is_faithful == (not found.blocks.nodes), case.text
        case.check_faults()
        rivals = case.check_rivals()
        if is_faithful and found.orientation.withheld.keys() <= model.passed_through:
            assert case.forced == frozenset.intersection(*rivals), case.text
        for node in model.parents.keys() - found.blocks.nodes.keys():
            parents = frozenset(map(case.name, model.parents[node]))
            settings = list(product(*map(model.states, model.parents[node])))
            is_positive = len(case.truth.margin(parents)) == len(settings)
            assert found.is_positive(node) == is_positive, case.text
        seen.update(
            forced=bool(case.forced),
            unfaithful=not is_faithful,
            passed=bool(model.passed_through),
            idle=bool(model.reduction.idle),
        )
    assert min(seen.values()) > 0, seen


def test_nothing_is_forced_where_certain_variables_could_take_the_place_of_a_parent():
    seen = 0
    for seed in seeds(80):
        case = Compared(Generator(f"certain {seed}"))
        model, parents = case.model, case.model.parents
        for component in model.components.around(model.passed_through):
            certain = model.reduction.certain.intersection(component)
            causes = {cause for node in certain for cause in parents.get(node, ())}
            known = frozenset(map(case.name, certain | causes))
            sizes = [len(case.truth.margin(known - {case.name(cause)})) for cause in causes]
            if len(case.truth.margin(known)) in sizes:
                seen += 1
                edges = [(cause, node) for node in component for cause in parents.get(node, ())]
                assert not any(map(case.found.is_forced, edges)), case.text
    assert seen


def test_local_checks_alone_leave_no_edge_that_makes_no_difference(monkeypatch):
    monkeypatch.setattr(faithfulness, "MOST_NODES", 0)
    for seed in seeds(80):
        case = Compared(Generator(f"local {seed}", size=6, cycles=seed % 2, coins=seed % 3 == 0))
        case.check_faults()
        for cause, effect in case.edges:
            if not case.found.blocks.of_edge((cause, effect)):
                others = frozenset(map(case.name, case.model.parents[effect].keys() - {cause}))
                pair = case.name(cause), case.name(effect)
                assert not case.truth.are_independent(*pair, others), case.text


def test_no_edge_beside_a_cycle_is_falsely_forced():
    reasons = Counter()
    for seed in seeds(80):
        case = Compared(Generator(f"cycles {seed}", cycles=True, coins=seed % 2))
        case.check_faults()
        if case.forced:
            case.check_rivals()
        inseparable = set(map(frozenset, case.truth.inseparable_pairs()))
        assert inseparable >= set(map(frozenset, case.forced)), case.text
        on_cycles = {node for cycle in case.model.reduction.cycles for node in cycle}
        for edge in filter(case.found.is_forced, case.edges) if on_cycles else ():
            assert edge[1] not in on_cycles, case.text
            reasons[type(case.found.orientation.reason(edge))] += 1
    assert len(reasons) > 1 and OutOfCycle in reasons


def test_the_intervention_set_is_a_smallest_one_that_leaves_no_rival():
    tried = 0
    for seed in seeds(120):
        case = Compared(random_model(f"targets {seed}", most=5))
        orientation = case.found.orientation
        if case.found.blocks.nodes or orientation.withheld or not orientation.open_into:
            continue
        if case.model.variables.shared_coins:
            continue
        turned = [case.named(case.edges) - other for other in case.truth.faithful_graphs()]
        exposing = [{node for edge in edges for node in edge} for edges in turned if edges]
        targets = set(map(case.name, intervention_targets(case.found)))
        assert all(targets & nodes for nodes in exposing), case.text
        for fewer in combinations(case.truth.variables, len(targets) - 1):
            assert not all(nodes.intersection(fewer) for nodes in exposing), case.text
        tried += 1
    assert tried > 20


def test_the_screen_changes_no_exact_result(monkeypatch):
    networks, outcomes = [], Counter()
    exact = joint.hidden_independence.__wrapped__
    monkeypatch.setattr(faithfulness, "hidden_independence", lambda *own: networks.append(own))
    for seed in seeds(80):
        verification(str(Generator(f"screen {seed}", size=6, coins=seed % 3 == 0)))
        verification(str(random_model(f"screen {seed}", 7)))
    verification("0.5::a. 0.5::b. 0.9::c :- a, b. 0.9::c :- \\+a, \\+b. 0.1::c.")
    monkeypatch.setattr(joint, "_MOST_UNSCREENED", 0)
    for *network, _ in (own for own in networks if len(own[0].widths) > 2):
        unscreened = exact(*network, False)
        assert exact(*network, True) == unscreened
        outcomes[unscreened is None] += 1
    assert outcomes[True] > 20 and outcomes[False] > 0


def test_one_small_network_needs_no_numpy():
    script = (
        "import causelog, sys; print(causelog.loads(sys.argv[1]).check().properties['faithful'])"
    )
    script += "; print('numpy' in sys.modules)"
    chain = "0.5::v0. " + "".join(f"0.1::v{n + 1}. 0.6::v{n + 1} :- v{n}. " for n in range(9))
    output = subprocess.check_output([sys.executable, "-c", script, chain], text=True)
    assert output.split() == ["holds", "False"]
