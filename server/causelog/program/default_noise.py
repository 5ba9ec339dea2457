"""Finds the probabilistic facts that only stand for the weight of one rule.

That is ProbLog's classic idiom: `0.9::p1. alarm :- burglary, p1.`
"""

import re
from dataclasses import replace
from functools import cached_property

from causelog.graphs import reachable
from causelog.program.builtins import IS, UNIFY
from causelog.program.clauses import Clause, Literal, RequestKind, Role, is_auxiliary
from causelog.program.continuous.formulas import Quantity
from causelog.program.patterns import Var, variables_in
from causelog.program.pragmas import PRAGMAS_ABOUT_VARIABLES
from causelog.program.program import CoinUse, Program
from causelog.values import Predicate

_NAME = re.compile(r"'((?:[^'\\]|\\.)*)'|(\w+)")
_ONE_TO_ONE = {UNIFY, Predicate("succ", 2)}


def with_default_noise(program: Program) -> Program:
    coins = _Search(program).coins()
    first_facts = {coin: program.clauses[program.clauses_of[coin][0]].span for coin in coins}
    roles = program.roles | {use.head: Role.RANDOM for use in coins.values()}
    return replace(program, default_noise=coins, noise=program.noise | first_facts, roles=roles)


class _Search:
    def __init__(self, program: Program) -> None:
        self._program = program
        queries = {r.span for r in program.requests if r.kind is RequestKind.QUERY}
        self._uses: dict[Predicate, list[tuple[Clause, Literal]]] = {}
        for clause in program.clauses:
            if clause.body and clause.span not in queries:
                for literal in clause.body:
                    self._uses.setdefault(literal.predicate, []).append((clause, literal))
        self._keys: dict[tuple[Predicate, tuple[int, ...]], bool] = {}

    def coins(self) -> dict[Predicate, CoinUse]:
        program = self._program
        coins = {p: use for p in self._uses if (use := self._only_use(p))}
        variables = {use.head for use in coins.values()}
        variables.update(p for p, role in program.roles.items() if role is Role.RANDOM)
        # An alias that is a variable in its own right is a second effect of the coin.
        unfit = [
            coin
            for coin in coins
            for clause, _ in self._uses[coin]
            if self._is_alias(clause) and clause.heads[0].predicate in variables
        ]
        partners: dict[Predicate, dict[Predicate, None]] = {}
        for clause in program.own_clauses(*coins):
            first = clause.heads[0].predicate
            for head in clause.heads[1:]:
                partners.setdefault(first, {})[head.predicate] = None
                partners.setdefault(head.predicate, {})[first] = None
        unfit += (partner for partner in partners if partner not in coins)
        dropped = reachable(partners, unfit)
        return {coin: use for coin, use in coins.items() if coin not in dropped}

    def _only_use(self, predicate: Predicate) -> CoinUse | None:
        program = self._program
        if program.roles[predicate] is not Role.RANDOM or isinstance(predicate, Quantity):
            return None
        uses = self._uses[predicate]
        if uses[0][0].probabilities:  # Most programs stop here.
            return None
        uses = [(clause, literal) for clause, literal in uses if not self._is_alias(clause)]
        # Lowering may repeat a literal, as it does the condition of an if-then-else.
        if len({literal.span for _, literal in uses}) != 1 or self._is_observed(predicate):
            return None
        heads = {self._only_effect(*use) for use in uses}
        head = heads.pop() if len(heads) == 1 else None
        return CoinUse(uses[0][1].span, head) if head and self._has_no_causes(predicate) else None

    def _has_no_causes(self, predicate: Predicate) -> bool:
        program = self._program
        own = program.own_clauses(predicate)
        return predicate not in program.decisions and all(
            clause.is_understood
            and not any(program.can_vary(literal.predicate) for literal in clause.body)
            for clause in own
        )

    def _is_alias(self, clause: Clause) -> bool:
        """An uncalled rule such as `shown :- coin.` is a query under another name."""
        head = clause.heads[0].predicate
        is_plain = len(clause.body) == 1 and not clause.probabilities and not is_auxiliary(head)
        return is_plain and head not in self._uses and not self._is_observed(head)

    def _only_effect(self, clause: Clause, literal: Literal) -> Predicate | None:
        """The head of an unweighted rule, if each atom of the literal feeds one atom of it."""
        program, (head, *_) = self._program, clause.heads
        is_weighted = clause.probabilities or any(g.predicate in program.noise for g in clause.body)
        if is_weighted or not clause.is_understood or isinstance(head.predicate, Quantity):
            return None
        inputs = literal.arguments[:-1] if literal.collects else literal.arguments
        if not self._determined(clause, set(variables_in(inputs))).issuperset(
            variables_in(head.arguments)
        ):
            return None
        if not is_auxiliary(head.predicate):
            return head.predicate
        callers = self._uses.get(head.predicate, ())
        effects = {self._only_effect(*use) for use in callers if use[0] is not clause}
        return effects.pop() if len(effects) == 1 else None

    def _determined(self, clause: Clause, known: set[Var]) -> set[Var]:
        """The variables that have one value at most, given a value for each known one."""
        before = -1
        while len(known) > before:
            before = len(known)
            for literal in clause.body:
                own = [variables_in([argument]).keys() for argument in literal.arguments]
                given = tuple(i for i, variables in enumerate(own) if variables <= known)
                if len(given) < len(own) and not literal.negated and self._is_key(literal, given):
                    known.update(*own)
        return known

    def _is_key(self, literal: Literal, given: tuple[int, ...]) -> bool:
        """Whether the arguments in these positions fix the others."""
        program, predicate = self._program, literal.predicate
        if program.is_builtin(predicate):
            if predicate == IS and given == (0,):
                return _is_shift(literal)
            return bool(given) and (predicate == IS or predicate in _ONE_TO_ONE)
        if program.roles[predicate] is not Role.EXTERNAL:
            return False
        if (predicate, given) not in self._keys:
            tables = (set(database.facts.get(predicate, ())) for database in program.databases)
            self._keys[predicate, given] = predicate in program.with_facts and all(
                len({tuple([row[i] for i in given]) for row in rows}) == len(rows)
                for rows in tables
            )
        return self._keys[predicate, given]

    def _is_observed(self, predicate: Predicate) -> bool:
        coverage = self._program.coverage
        is_named = predicate in self._observed or predicate.name in self._names_in_pragmas
        return is_named or bool(coverage and coverage.mentions(predicate))

    @cached_property
    def _observed(self) -> set[Predicate]:
        program = self._program
        named = [r.literal for r in program.requests if r.kind is not RequestKind.QUERY]
        named += (lit for q in program.questions for lit in q.given + q.interventions)
        actions = program.declared_by("action", "mcaction")
        return {literal.predicate for literal in named} | actions | program.observed_by_facts

    @cached_property
    def _names_in_pragmas(self) -> set[str]:
        arguments = (p.argument for p in self._program.pragmas if p.name in PRAGMAS_ABOUT_VARIABLES)
        return {quoted or bare for text in arguments for quoted, bare in _NAME.findall(text)}


def _is_shift(literal: Literal) -> bool:
    """In `S is T-1`, either variable fixes the other."""
    match literal.arguments[1]:
        case ("+" | "-", (Var(), int()) | (int(), Var())):
            return True
    return False
