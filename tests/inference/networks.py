"""Random many-valued programs, with copies, parities and certain rows, and their joint tables."""

from itertools import product

import numpy as np

COUNT = 6


class RandomNetwork:
    """Variable n has the values `vn(0)`, `vn(1)` and so on."""

    def __init__(self, draw, kinds=("random", "mixed", "parity"), fewest_parents=1):
        self.sizes = [draw.randint(2, 4) for _ in range(COUNT)]
        self.families, self.text = [], ""
        for n, size in enumerate(self.sizes):
            parents = draw.sample(range(n), min(n, draw.randint(fewest_parents, 2)))
            kind = draw.choice(kinds) if parents else "random"
            table = np.zeros([self.sizes[v] for v in (*parents, n)])
            for row in product(*map(range, table.shape[:-1])):
                if kind == "parity" or (kind == "mixed" and draw.random() < 0.5):
                    weights = [int(k == sum(row) % size) for k in range(size)]
                elif kind == "sparse":
                    weights = [draw.randint(1, 5) * (k != sum(row) % size) for k in range(size)]
                else:
                    weights = [draw.randint(k < 2, 5) for k in range(size)]
                table[row] = np.array(weights) / sum(weights)
                heads = [f"{w}/{sum(weights)}::v{n}({k})" for k, w in enumerate(weights) if w]
                body = ", ".join(f"v{p}({k})" for p, k in zip(parents, row, strict=True))
                self.text += "; ".join(heads) + (f" :- {body}.\n" if body else ".\n")
            self.families.append((table, [*parents, n]))

    def joint(self, given=(), do=(), families=None):
        """`given` are triples of a variable, a value and its truth, and `do` pairs."""
        families = dict(enumerate(families or self.families))
        families |= {n: (np.eye(self.sizes[n])[k], [n]) for n, k in do}
        seen = [(1.0 * (np.arange(self.sizes[n]) == k) == holds, [n]) for n, k, holds in given]
        operands = [part for family in (*families.values(), *seen) for part in family]
        return np.einsum(*operands, range(COUNT))

    def marginals(self, joint):
        sums = (np.einsum(joint, range(COUNT), [n]) / joint.sum() for n in range(COUNT))
        return {f"v{n}({k})": p for n, own in enumerate(sums) for k, p in enumerate(own)}
