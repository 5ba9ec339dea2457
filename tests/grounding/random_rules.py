"""Random programs with nested bodies, on which the order of goals makes no difference.

They have no recursion, and bind each variable before they test it.
"""

from itertools import count
from random import Random

COLLECTORS = [
    "findall({0},({1}),{2})",
    "aggregate_all(count,({1}),{2})",
    "aggregate_all(set({0}),({1}),{2})",
]


class RandomRules:
    """With coins the program keeps to ProbLog's syntax, and otherwise to SWI-Prolog's."""

    def __init__(self, seed, has_coins=False):
        self.draw, self.has_coins = Random(seed), has_coins
        self.names, self.arities, self.text = count(), {}, ""
        for number in range(6):
            name, arity = f"p{number}", self.draw.randint(0, 2)
            weights = self.draw.choice([["0.3::", "0.6::", ""], [""]]) if has_coins else [""]
            for _ in range(self.draw.randint(1, 2 if number > 2 else 3)):
                bound = []
                body = f" :- {self.conjunction(bound, 1 + has_coins)}" if number > 2 else ""
                head = atom(name, [self.known(bound) for _ in range(arity)])
                self.text += f"{self.draw.choice(weights)}{head}{body}.\n"
            self.arities[name] = arity

    def question(self):
        """A goal that binds `X` to its variables."""
        bound = []
        return f"{self.conjunction(bound, 2)}, X = found({','.join(bound) or 'it'})"

    def conjunction(self, bound, depth):
        return ", ".join(self.goal(bound, depth) for _ in range(self.draw.randint(1, 2)))

    def goal(self, bound, depth):
        def inner():
            return self.conjunction(list(bound), depth - 1)

        def call():
            name = self.draw.choice(list(self.arities))
            ways = (self.known, self.fresh, self.fresh, lambda _: "_")
            return atom(name, [self.draw.choice(ways)(bound) for _ in range(self.arities[name])])

        def test():
            relation = self.draw.choice(["=", "\\=", "==", "@<"])
            return f"{self.known(bound)} {relation} {self.known(bound)}"

        def binding_disjunction():
            result, sides = self.fresh([]), []
            for _ in range(2):
                goals = self.conjunction(local := list(bound), depth - 1)
                sides.append(f"{goals}, {result} = {self.known(local)}")
            bound.append(result)
            return f"({' ; '.join(sides)})"

        def collector():
            goals = self.conjunction(local := list(bound), depth - 1)
            return self.draw.choice(COLLECTORS).format(self.known(local), goals, self.fresh(bound))

        nested = [
            binding_disjunction,
            lambda: f"({inner()} ; {inner()})",
            lambda: f"\\+ ({inner()})",
        ]
        if not self.has_coins:
            nested += [
                collector,
                lambda: f"forall(({inner()}), ({inner()}))",
                lambda: f"({test()} -> {inner()} ; {inner()})",
            ]
        return self.draw.choice([call] * 6 + [test] + nested * (depth > 0))()

    def known(self, bound):
        return self.draw.choice([*bound, *bound, "a", "b", "c"])

    def fresh(self, bound):
        bound.append(f"V{next(self.names)}")
        return bound[-1]


def atom(name, arguments):
    return f"{name}({','.join(arguments)})" if arguments else name
