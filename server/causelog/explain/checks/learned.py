"""What to know before trusting a program that a learner printed."""

from collections.abc import Iterator

from causelog.diagnostics import Check, Diagnostic, Severity
from causelog.explain.checks.fixes import adding_pragma
from causelog.program.clauses import Clause, Literal, Role
from causelog.program.engines import Engine
from causelog.program.patterns import variables_in
from causelog.program.program import Program
from causelog.prose import code
from causelog.source import Sources
from causelog.syntax.terms import Compound, Constant

SINGLE_VAR = Check("single-var", Severity.WARNING)
MISSING_BASE_RATE = Check("missing-base-rate", Severity.WARNING)
NO_RANDOM_CAUSES = Check("no-random-causes", Severity.INFORMATION)

_MOST_FIXES = 8


def learner_diagnostics(program: Program, sources: Sources) -> Iterator[Diagnostic]:
    rules = [clause for clause in program.clauses if clause.probabilities and clause.body]
    if not any(_causes(program, clause) for clause in program.clauses):
        yield from _no_random_causes(program, rules, sources)
    if program.is_learned:
        yield from _missing_base_rates(program)
        yield from _single_var(program, rules)


def _causes(program: Program, clause: Clause) -> list[Literal]:
    return [literal for literal in clause.body if program.can_vary(literal.predicate)]


def _no_random_causes(
    program: Program, rules: list[Clause], sources: Sources
) -> Iterator[Diagnostic]:
    conditions = {
        literal.predicate: literal
        for clause in reversed(rules)
        for literal in clause.body
        if program.roles[literal.predicate] is Role.EXTERNAL
    }
    if conditions:
        likeliest = sorted(conditions, key=lambda predicate: predicate.arity)[:_MOST_FIXES]
        yield NO_RANDOM_CAUSES.at(
            conditions[likeliest[0]].span,
            "no predicate in a body is random, so the program makes no causal claim",
            notes=[
                f"If {code(likeliest[0])} varies by chance, and its facts are observations, "
                f"declare it with the {code('random')} pragma."
            ],
            fixes=[adding_pragma(sources, f"random {predicate}") for predicate in likeliest],
            severity=None if program.is_learned else Severity.HINT,
        )


def _missing_base_rates(program: Program) -> Iterator[Diagnostic]:
    for predicate, indexes in program.clauses_of.items():
        own = [program.clauses[index] for index in indexes]
        if program.roles[predicate] is Role.RANDOM and all(_causes(program, c) for c in own):
            yield MISSING_BASE_RATE.at(
                next(head.span for head in own[0].heads if head.predicate == predicate),
                f"{code(predicate)} has no base rate, so it is never true without these causes",
                notes=[
                    "Learners leave base rates out. If the data has cases without a cause, the "
                    "program does not have the data's distribution, and every verdict assumes that."
                ],
            )


def _single_var(program: Program, rules: list[Clause]) -> Iterator[Diagnostic]:
    """Whether it changes an atom's probability where one head has several instances."""
    learner, is_on = None, True
    for written in program.written:
        match written.term:
            case Compound(
                ":-", (Compound("use_module", (Compound("library", (Constant(name),)),)),)
            ):
                learner = name if name in ("slipcover", "liftcover", "lemur") else learner
            case Compound(
                ":-", (Compound("set_sc" | "set_lm", (Constant("single_var"), Constant(value))),)
            ):
                is_on = value == "true"
    if program.engine is not Engine.CPLINT or learner == "liftcover" or not is_on:
        return
    for clause in rules:
        in_heads = variables_in(argument for head in clause.heads for argument in head.arguments)
        if len(clause.variables()) > len(in_heads):
            subject = "the learner gives" if learner else "SLIPCOVER and EMBLEM give"
            yield SINGLE_VAR.at(
                clause.heads[0].span,
                f"with {code('single_var')}, {subject} this clause one coin, not one per instance",
                notes=[
                    "It is on by default, and the weight then means something else. Learn again "
                    f"with {code(':- set_sc(single_var,false).')} before you ask what an "
                    "intervention does."
                ],
                severity=None if learner else Severity.INFORMATION,
            )
            return
