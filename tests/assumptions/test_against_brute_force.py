from itertools import combinations

from assumptions.reference import Reference, random_model
from causelog.causal.assumptions import faithfulness
from causelog.causal.rivals.interventions import intervention_targets
from support import seeds, snapshot, verification


def name_of(model, node):
    return tuple(sorted(model.show(node).split(";")))


def test_the_verdict_is_that_of_the_reference():
    seen = set()
    for seed in seeds(200):
        model = random_model(seed)
        reference, report = Reference(model), snapshot(str(model)).report
        verdict = reference.verdict()
        assert report.verdict == verdict, str(model)
        assert report.properties["faithful"] == ("fails" if verdict == "blocked" else "holds")
        seen.add(verdict)
    assert seen >= {"verified", "undetermined", "blocked", "no-causal-claims"}


def test_local_checks_alone_find_every_fake_edge_and_no_false_fault(monkeypatch):
    monkeypatch.setattr(faithfulness, "MOST_NODES", 0)
    for seed in seeds(300):
        model = random_model(f"local {seed}")
        reference, found = Reference(model), verification(str(model))
        model, faults = found.model, found.assumptions.faithfulness.faults
        assert bool(faults) >= reference.has_local_fault(), str(model)
        assert bool(faults) == bool(found.blocks.nodes), str(model)
        for _, first, second, given in faults:
            first, second, *given = (name_of(model, node) for node in (first, second, *given))
            assert reference.are_independent(first, second, given), str(model)
        for node in set(model.parents) - found.blocks.nodes.keys():
            assert found.is_positive(node) == reference.is_positive(name_of(model, node)), str(
                model
            )


def test_the_intervention_set_is_a_smallest_one_that_leaves_no_rival():
    tried = 0
    for seed in seeds(200):
        model = random_model(f"targets {seed}", most=6)
        found = verification(str(model))
        if found.blocks.nodes or not found.orientation.open_into:
            continue
        reference = Reference(model)
        turned = [set(reference.model.edges) - other for other in reference.equivalent_graphs()]
        exposing = [{node for edge in edges for node in edge} for edges in turned if edges]
        targets = {name_of(found.model, node) for node in intervention_targets(found)}
        assert all(targets & nodes for nodes in exposing), str(model)
        for fewer in combinations(reference.nodes, len(targets) - 1):
            assert not all(nodes.intersection(fewer) for nodes in exposing), str(model)
        tried += 1
    assert tried > 30
