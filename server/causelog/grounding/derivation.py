"""Finds the atoms that may hold, and the instances of each clause about them."""

from collections.abc import Collection, Iterable
from itertools import chain, compress, filterfalse
from typing import NamedTuple

from causelog.diagnostics import UNSUPPORTED
from causelog.facts.relations import Relation
from causelog.graphs import strongly_connected
from causelog.grounding.bindings import Safety
from causelog.grounding.conditions import Conditions
from causelog.grounding.demand import RuleSet
from causelog.grounding.failures import FAILURES, NEEDS_QUERY, GoalFailed, OpenTerm
from causelog.grounding.fixpoint import Fixpoint, Rule
from causelog.grounding.resolution import Resolver, unbound_coin
from causelog.limits import OverBudget
from causelog.program.bodies import NO_VALUE
from causelog.program.clauses import Clause, Literal, Role, is_auxiliary
from causelog.program.patterns import variables_in
from causelog.program.unification import Substitution, applied, composed
from causelog.prose import code
from causelog.values import GroundAtom, Predicate, Row

ONE_INSTANCE: list[Row] = [()]


class Derived(NamedTuple):
    """The atoms that may hold, and each clause's instances."""

    atoms: dict[Predicate, Relation]
    instances: dict[int, list[Row]]
    """For each clause, the values of its variables."""
    facts: list[tuple[Predicate, range]]
    """The runs of ground facts that apply. Each fact is one instance."""
    on_demand: list[Predicate]
    """Predicates that have only the atoms which the file's queries and evidence need."""


def derive(conditions: Conditions, imposed: Collection[Literal]) -> Derived:
    """By joins, and by resolution from the file's requests wherever joins find no end or value."""
    program, budget = conditions.program, conditions.budget
    before, size = conditions.failures.copy(), budget.size
    joined = _Derivation(conditions, imposed, set(), [])
    derived = joined.run()
    if not (program.calls and joined.may_be_resolved):
        return derived
    after = conditions.failures
    lost = after.lost - before.lost
    calls = [
        call
        for call in program.calls
        if call in joined.failed_calls or any(literal.predicate in lost for literal in call.body)
    ]
    conditions.failures, budget.size = before, size
    try:
        return _Derivation(conditions, imposed, lost, calls).run()
    except FAILURES:
        conditions.failures = after
        return derived


def is_intact(clause: Clause, lost: Collection[Predicate]) -> bool:
    """One lost head of a disjunction leaves the others as they are."""
    if not lost:
        return True
    is_needless = bool(clause.heads) and all(head.predicate in lost for head in clause.heads)
    return not is_needless and not any(literal.predicate in lost for literal in clause.body)


class _Derivation:
    def __init__(
        self,
        conditions: Conditions,
        imposed: Collection[Literal],
        resolved: set[Predicate],
        resolved_calls: list[Clause],
    ) -> None:
        self._conditions, self._program = conditions, conditions.program
        self._imposed, self._resolved, self._resolved_calls = imposed, resolved, resolved_calls
        self._relations = {
            p: Relation() for p in self._program.clauses_of if self._program.can_vary(p)
        }
        is_in_full = conditions.bindings.is_computed_in_full
        self._in_full = {p for p in self._relations if is_in_full(p) and p not in resolved}
        self._instances: dict[int, Relation] = {}
        self._asked: set[Predicate] = set()
        self._errors: list[bool] = []
        self.failed_calls: list[Clause] = []

    @property
    def may_be_resolved(self) -> bool:
        return bool(self._errors) and all(self._errors)

    def run(self) -> Derived:
        program, relations, bindings = self._program, self._relations, self._conditions.bindings
        facts, ground, roots = self._add_ground_clauses()
        rules = self._rule_set(isolates=False)
        rules.compute_in_full(roots)
        if any(map(bindings.is_open, relations)):
            self._follow(rules, program.premises)
            if program.queries and any(bindings.safety(p, ()) is Safety.RANGED for p in relations):
                # What only a query names must not be found by a call that ranges over a sort.
                self._run(rules)
                rules = self._rule_set(isolates=True)
            self._follow(rules, program.queries)
        self._run(rules)
        if self._resolved_calls:
            self._resolve()
        on_demand = [p for p in relations if p not in self._in_full and not is_auxiliary(p)]
        self._report_unasked(on_demand)
        found = {index: list(relation.rows) for index, relation in self._instances.items()}
        return Derived(relations, found | dict.fromkeys(ground, ONE_INSTANCE), facts, on_demand)

    def _add_ground_clauses(self) -> tuple[list[tuple[Predicate, range]], list[int], list[int]]:
        """The runs of facts and the other ground clauses that apply, and the rules to join."""
        program, relations, lost = self._program, self._relations, self._conditions.failures.lost
        facts = [(p, run) for p, run in program.fact_runs if p in relations and p not in lost]
        ground, rules, roots = [], [], []
        for index, clause in compress(enumerate(program.clauses), program.is_rule):
            heads = clause.heads
            if heads[0].predicate in relations and clause.is_understood and self._is_intact(clause):
                if clause.body and heads[0].predicate in program.propositional:
                    rules.append(index)
                elif heads[0].predicate in program.propositional or clause.is_ground_fact:
                    ground.append(index)
                elif any(head.predicate in self._in_full for head in heads):
                    roots.append(index)
        for index in sorted(chain(ground, *(run for _, run in facts))):
            for head in program.clauses[index].heads:
                if not head.negated:
                    relations[head.predicate].rows[head.arguments] = None
        for atom in self._imposed:
            relations[atom.predicate].rows[atom.arguments] = None
        return facts, ground + self._fired(rules), roots

    def _fired(self, indexes: list[int]) -> list[int]:
        """Ground rules need no join: each waits for one missing cause after another."""
        clauses, relations = self._program.clauses, self._relations
        waiting: dict[GroundAtom, list[int]] = {}
        fired, pending = [], indexes[::-1]
        while pending:
            clause = clauses[index := pending.pop()]
            for predicate, row, _, negated, _ in clause.body:
                if not negated and row not in relations[predicate].rows:
                    waiting.setdefault((predicate, row), []).append(index)
                    break
            else:
                fired.append(index)
                for predicate, row, _, negated, _ in clause.heads:
                    if not negated and row not in relations[predicate].rows:
                        relations[predicate].rows[row] = None
                        pending += waiting.pop((predicate, row), ())
        return fired

    def _rule_set(self, isolates: bool) -> RuleSet:
        rules = self._conditions.rule_set(self._relations, self._in_full, isolates)
        rules.instances = self._instances
        return rules

    def _follow(self, rules: RuleSet, calls: list[Clause]) -> None:
        rules.follow(filterfalse(self._resolved_calls.__contains__, calls))

    def _is_intact(self, clause: Clause) -> bool:
        return is_intact(clause, self._conditions.failures.lost)

    def _run(self, rule_set: RuleSet) -> None:
        """Each group of rules that feed each other runs once, after those that it reads."""
        rules = [rule for rule in rule_set.rules if self._is_intact(rule.clause)]
        graph: dict[Relation | int, list[Relation | int]] = {}
        for number, rule in enumerate(rules):
            graph[number] = list(rule.sources)
            for target in rule.targets:
                graph.setdefault(target, []).append(number)
        budget = self._conditions.budget
        for component in strongly_connected(graph):
            numbers = sorted(member for member in component if isinstance(member, int))
            group = [rules[n] for n in numbers if self._is_intact(rules[n].clause)]
            if not group:
                continue
            growing = {member for member in component if isinstance(member, Relation)}
            fixpoint, size_before = Fixpoint(group, growing, budget), budget.size
            try:
                fixpoint.run()
            except FAILURES as error:
                self._fail(error, (fixpoint.running or group[0]).clause, group)
                budget.size = size_before
        self._asked |= rule_set.asked()

    def _fail(self, error: Exception, at: Clause, group: list[Rule]) -> None:
        heads = {head.predicate: None for rule in group for head in rule.clause.heads}
        self.failed_calls += (rule.clause for rule in group if not rule.clause.heads)
        # A request that fails has not grounded its atoms, and they must not pass for false.
        asked = (g.predicate for rule in group if not rule.clause.heads for g in rule.clause.body)
        heads |= {p: None for p in asked if p in self._relations and p not in self._in_full}
        self._conditions.failures.record(error, at, heads)
        self._conditions.lose(heads)
        is_endless = isinstance(error, OverBudget) and error.setting != "seconds"
        is_open = any(map(self._conditions.bindings.is_open, heads))
        self._errors.append(isinstance(error, OpenTerm) or (is_endless and is_open))
        for rule in group:
            rule.target.clear()

    def _resolve(self) -> None:
        """Grounds each atom that a request needs, with all of its instances."""
        conditions, program = self._conditions, self._program
        closed = {
            p: self._relations[p] for p in self._in_full if not conditions.bindings.is_open(p)
        }
        if any(literal.predicate not in closed for literal in self._imposed):
            message = "an intervention makes an atom true that no clause gives"
            raise GoalFailed(UNSUPPORTED.at(self._resolved_calls[0].span, message))
        resolver = Resolver(conditions, conditions.budget, closed)
        needed: dict[GroundAtom, None] = {}
        pending: list[GroundAtom] = []

        def need(literals: Iterable[Literal], proof: Substitution) -> None:
            for literal in literals:
                if literal.predicate in self._relations and literal.predicate not in closed:
                    atom = literal.predicate, applied(literal.arguments, proof)
                    if atom not in needed:
                        needed[atom] = None
                        pending.append(atom)

        for call in filter(self._is_intact, self._resolved_calls):
            self._asked.update(literal.predicate for literal in call.body)
            for proof in resolver.proofs(call, {}):
                need(call.body, _closed(call, proof))
        for predicate, row in pending:
            self._asked.add(predicate)
            for index, _, fit in resolver.fitting(predicate, row):
                clause = program.clauses[index]
                for proof in () if clause.is_ground_fact else resolver.proofs(clause, fit):
                    proof = _closed(clause, proof)
                    values = applied(clause.variables(), proof)
                    self._instances.setdefault(index, Relation()).add({values: None})
                    for head in (head for head in clause.heads if not head.negated):
                        self._relations[head.predicate].add({applied(head.arguments, proof): None})
                    need(clause.heads + clause.body, proof)
                    conditions.budget.grow(1)

    def _report_unasked(self, on_demand: list[Predicate]) -> None:
        """A causal claim that was not grounded at all must not pass as one that has no edges."""
        program = self._program
        for predicate in on_demand:
            if program.roles[predicate] is Role.RANDOM and predicate not in self._asked:
                own = program.own_clauses(predicate)
                claims = (c for c in own if any(program.can_vary(g.predicate) for g in c.body))
                if (claim := next(claims, None)) and self._is_intact(claim):
                    message = f"{code(predicate)} has no finite grounding, and no query needs it"
                    diagnostic = NEEDS_QUERY.at(claim.heads[0].span, message)
                    self._conditions.failures.leave_unasked(diagnostic, predicate)


def _closed(clause: Clause, proof: Substitution) -> Substitution:
    """A variable that the proof leaves open could be anything, so any one value will do."""
    unbound = variables_in(applied(clause.variables(), proof))
    if unbound and clause.probabilities:
        raise unbound_coin(clause)
    return composed(proof, dict.fromkeys(unbound, NO_VALUE)) if unbound else proof
