"""Runs the last stage on programs given as text, and draws random rules and databases."""

from itertools import product

from causelog.prose import pieces
from support import snapshot

PROPERTIES = {"cycle": "acyclic", "triangle": "triangle_free"}
EXTERNAL = {"p": 1, "q": 1, "e": 2, "f": 2}

_RANDOM = {"a": 1, "b": 1, "c": 2, "z": 0}
_INTERNAL = {"near": 1, "far": 1, "above": 2, "both": 2}
_BACKGROUND = """\
near(X) :- e(X,Y), p(Y).
far(X) :- q(X), \\+near(X).
above(X,Y) :- e(X,Y).
above(X,Z) :- e(X,Y), above(Y,Z).
both(X,Y) :- e(X,Y), \\+f(Y,X).
mention :- p(X), q(X), f(X,X).
"""
_CONSTRAINTS = [
    ":- e(X,X).",
    ":- above(X,X).",
    ":- above(X,X).",
    ":- p(X), q(X).",
    ":- e(X,Y), e(Y,Z).",
    ":- e(X,Y), f(Y,X).",
    ":- f(X,Y), \\+e(X,Y).",
    ":- e(X,Y), \\+p(X).",
    ":- q(X), \\+e(X,_).",
]
_COUNTING_CONSTRAINTS = [
    ":- e(X,Y), e(X,Z), Y \\= Z.",
    ":- e(Y,X), e(Z,X), Y \\= Z.",
    ":- f(X,Y), X >= Y.",
]
_TESTS = ["X \\= Y", "X = Y", "X < Y", "X >= Y", "\\+X > Y", "Y is X+1", "Y is X-2", "X @< Y"]


def completed(text, **options):
    return snapshot(text, **options).report


def answers(text, **options):
    properties = completed(text, **options).properties
    return tuple(properties[f"{name}_everywhere"] for name in PROPERTIES.values())


def diagnostic(report, fault):
    return next((d for d in report.diagnostics if d.code == f"possible-{fault}"), None)


def witness_of(found):
    """The facts as a user would copy them."""
    return "".join(text for text, is_code in pieces(found.notes[0]) if is_code)


def fixed(text, fix):
    ((span, replacement),) = fix.edits
    return text[: span.start] + replacement + text[span.end :]


def random_rules(draw, plain=False):
    """Plain rules keep to what `verified-everywhere` allows."""
    lines = [_BACKGROUND, "0.3::a(X) :- p(X).", "0.3::b(X) :- q(X)."]
    lines += draw.sample(["0.3::c(X,Y) :- f(X,Y).", "0.3::z.", "0.3::b(X)."], draw.randint(0, 2))
    causes = dict(_RANDOM)
    if not plain and draw.random() < 0.3:
        causes["d"] = 1
        lines += [f"d(X) :- {_body(draw, causes, plain)}." for _ in range(draw.randint(1, 2))]
    for _ in range(draw.randint(1, 3)):
        head = f"{0.4 if plain else draw.choice([0.4] * 8 + [0, 1])}::{_head(draw, plain)}"
        if head.startswith("0.4") and not plain and draw.random() < 0.2:
            head += f"; 0.2::{_head(draw, plain)}"
        elif draw.random() < 0.07:
            head = head.replace("::", "::\\+")
        lines.append(f"{head} :- {_body(draw, causes, plain)}.")
    constraints = _CONSTRAINTS + ([] if plain else _COUNTING_CONSTRAINTS)
    return "\n".join(lines + draw.sample(constraints, draw.randint(0, 3))) + "\n"


def random_facts(draw, individuals):
    density = draw.choice([0.15, 0.3, 0.5])
    return [
        (name, row)
        for name, arity in EXTERNAL.items()
        for row in product(individuals, repeat=arity)
        if draw.random() < (density if arity == 2 else 0.6)
    ]


def written(facts):
    return "".join(f"{name}({','.join(map(str, row))}).\n" for name, row in facts)


def _head(draw, plain):
    name = draw.choice(list(_RANDOM))
    return _atom(name, draw.sample("XY" if plain else "XYXY1", _RANDOM[name]))


def _body(draw, causes, plain):
    def literal(arities, negation):
        name = draw.choice(list(arities))
        atom = _atom(name, draw.choices("XXYYZ" if plain else "XXXYYYZ1", k=arities[name]))
        return "\\+" + atom if draw.random() < negation else atom

    goals = [draw.choice(["e(X,Y)", "e(X,Y)", "e(Y,X)", "f(X,Y)", "above(X,Y)", "p(X), q(Y)"])]
    goals += [literal(EXTERNAL | _INTERNAL, 0.4) for _ in range(draw.randint(0, 2))]
    goals += [literal(causes, 0.2) for _ in range(draw.choice([1, 1, 2]))]
    if not plain and draw.random() < 0.3:
        goals.append(draw.choice(_TESTS))
    return ", ".join(goals)


def _atom(name, arguments):
    return f"{name}({','.join(arguments)})" if arguments else name
