"""`findall` gives ProbLog's order, however the clauses are spelt and spread over files."""

from random import Random

import pytest
from problog import get_evaluatable
from problog.program import PrologFile

from support import causelog, seeds

SPELLINGS = ["p(a{}).", "p([a{}]).", "p(f(g(a{}))).", "p(\na{})."]
# One at most: ProbLog moves together the solutions of rules whose proofs need no fact.
RULE = "p(X) :- X = rule."
ASKERS = [
    "0.5::q(L) :- findall(X,p(X),L).\nquery(q(_)).",
    "0.5::q(_).\nquery(q(L)) :- findall(X,p(X),L).",
]


def random_files(random):
    """The main file first. A file may be consulted several times, but not by itself."""
    files = [["p(first).", random.choice(ASKERS)], [], [], []]
    random.choice(files).append(random.choice([RULE, ""]))
    for number in range(10):
        random.choice(files).append(random.choice(SPELLINGS).format(number))
    for number in [1, 2, 3, random.randint(1, 3)]:
        files[random.randrange(number)].append(f":- consult(file{number}).")
    return ["\n".join(random.sample(lines, len(lines))) + "\n" for lines in files]


@pytest.mark.parametrize("seed", seeds(30))
def test_collected_solutions_come_in_the_order_of_reading(seed, tmp_path):
    for number, text in enumerate(random_files(Random(seed))):
        (tmp_path / f"file{number}.pl").write_text(text)
    main = tmp_path / "file0.pl"
    (expected,) = get_evaluatable().create_from(PrologFile(str(main))).evaluate()
    assert causelog("query", main).out == f"P({expected}) = 0.5\n".replace(", ", ",")
