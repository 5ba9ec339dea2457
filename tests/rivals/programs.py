"""Random programs with open edges, as a main file and the files that it names."""

import random
import re

from assumptions.reference import random_model

_CHANCES = ["0.6", "0.25", "1/3", "0.85", "0.1"]


def random_program(seed):
    draw = random.Random(f"rival {seed}")
    if draw.random() < 0.35:
        lines, facts = str(random_model(f"rival {seed}", most=5)).splitlines(), []
        if draw.random() < 0.5:
            lines = [line for line in lines if "causelog: observed" not in line]
    else:
        lines, facts = _layers(draw, is_relational=draw.random() < 0.6)
    return _in_files(draw, lines, facts)


def _layers(draw, is_relational):
    """Each predicate reads earlier ones, through weights, coins, tables or definitions."""
    lines, known, indicators = [], [], []
    own, guard = ("(X)", ["p(X)"]) if is_relational else ("", [])
    facts = ["p(u).", "q(u).", f"e({draw.choice('uv')},u)."] if is_relational else []
    facts += ["p(v).", "e(v,v)."][: draw.randint(0, 2) * is_relational]

    def clause(head, *goals):
        lines.append(f"{head} :- {', '.join(goals)}." if goals else f"{head}.")

    def body():
        first, second = draw.choice(known[-3:]), draw.choice(known)
        bodies = [[first]] * 3 + [[*guard, f"\\+{first}"], [first, second]]
        bodies.append([*guard, f"({first} ; \\+{second})"])
        if is_relational:
            other = first.replace("X", "Y")
            bodies += [["q(X)", first], ["e(X,Y)", other], [other, "e(X,Y)"]]
            bodies.append(["p(X)", "\\+q(X)", first.replace("X", "u")])
        return draw.choice(bodies)

    for name in "abcd"[: draw.randint(2, 3 if is_relational else 4)]:
        is_many_valued = draw.random() < 0.3
        atoms = [f"{name}({'X,' * is_relational}{v})" for v in ("lo", "mid", "hi")]
        atoms = atoms[: draw.randint(2, 3)] if is_many_valued else [name + own]
        bodies = [body() for _ in range(draw.choice([1, 1, 2]) if known else 0)]
        if is_many_valued and known:
            bodies = [[cause := draw.choice(known)], [*guard, f"\\+{cause}"]][: draw.randint(1, 2)]
        elif not known or draw.random() < 0.5:
            bodies.append(guard)
        for number, goals in enumerate(bodies):
            if is_many_valued:
                weights = draw.sample(["0.2", "0.3", "0.5"], len(atoms))
                clause("; ".join(map("{}::{}".format, weights, atoms, strict=True)), *goals)
            elif draw.random() < 0.3:
                clause(f"{draw.choice(_CHANCES)}::{name}_coin{number}{own}", *guard)
                clause(atoms[0], *goals, f"{name}_coin{number}{own}")
            else:
                certain = ["1.0"] * (goals is not guard)
                clause(f"{draw.choice(_CHANCES + certain)}::{atoms[0]}", *goals)
        if known and not is_many_valued and draw.random() < 0.08:
            clause(f"0.3::{draw.choice(known)}", atoms[0])
        indicators.append(f"{name}/{is_relational + is_many_valued}")
        known += atoms
        if draw.random() < 0.25:
            clause(f"is_{name}{own}", *body())
            known.append(f"is_{name}{own}")
    first, *_, last = indicators
    pragmas = [f"hidden {draw.choice(indicators)}", f"order {first} < {last}", "same-direction"]
    pragmas += [f"randomized {first}", f"order {indicators[1]} < {last}"][: len(indicators) - 1]
    if is_relational and draw.random() < 0.4:
        lines.append(f"query({draw.choice(known)}).")
    if draw.random() < 0.4:
        lines.insert(0, f"% causelog: {draw.choice(pragmas)}")
    return lines, facts


def _in_files(draw, lines, facts):
    files = {}
    if facts and draw.random() < 0.5:
        files["facts.pl"], facts = "\n".join(facts), ["% causelog: data facts.pl"]
    if draw.random() < 0.2:
        files["rules.pl"], lines = "\n".join(lines[:2]), [":- consult(rules).", *lines[2:]]
    if (name := re.search(r"::(\w+)\.", "\n".join(lines))) and draw.random() < 0.2:
        files["seen.csv"] = f"{name[1]}\n1\n0\n"
        lines.append("% causelog: observations seen.csv")
    return draw.choice(["\n", "\n\n", "\r\n"]).join(lines + facts), files
