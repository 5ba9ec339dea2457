"""What faithfulness, positivity, the rival's prediction and the advice add to `causelog check`.

Run with `--without FILE`, it is `causelog check` with those four switched off.
"""

import sys

import workloads
from harness import row, saved, table, timed


def epidemic(edges):
    """No base rates and many common ancestors, so that no cheap argument shows positivity."""
    people = 200
    contacts = (
        (f"p{i}", f"p{(i + step) % people}") for i in range(people) for step in (0, 1, 7, 30)
    )
    return (
        "0.1::ill(X,0) :- meets(X,X).\n0.4::ill(X,T) :- day(T), meets(X,Y), S is T-1, ill(Y,S).\n"
        + workloads.facts("meets", contacts)
        + workloads.facts("day", ([day] for day in range(1, edges // (4 * people) + 1)))
    )


def noisy_alarms(edges):
    """Definitions and noise, so that each node's mechanism has to be built."""
    return (
        "% causelog: noise heard/1\n"
        "0.1::burglary(H) :- house(H).\n0.2::fire(H) :- house(H).\n0.9::heard(H) :- house(H).\n"
        "trouble(H) :- burglary(H).\ntrouble(H) :- fire(H).\ncalls(H) :- trouble(H), heard(H).\n"
        + workloads.facts("house", ([f"h{i}"] for i in range(edges // 2)))
    )


def check(path, is_switched_off):
    from types import SimpleNamespace

    from causelog.causal import verification
    from causelog.cli import main
    from causelog.explain import verdicts

    if is_switched_off:
        no_faults = SimpleNamespace(faults=[], doubt=None, doubts={}, unknown=set())
        verification.Support = lambda model: SimpleNamespace(mechanisms=None)
        verification.Faithfulness = lambda *_: no_faults
        verification.Positivity = lambda *_: SimpleNamespace(shortfall=lambda budget: None)
        verdicts.Remedies.prediction = verdicts.Remedies.advice = lambda *_: ()
        verdicts.never_applies = lambda *_: False
        verdicts.experiments = lambda verification: None
    main(["check", path])


def compare():
    table("Processor time of check", "Program", "Edges", "Without", "With", "Ratio")
    sized = [(workloads.trade, size) for size in (10, 10_000, 100_000)]
    others = [*workloads.CHECK_WORKLOADS[1:], epidemic, noisy_alarms]
    for workload, size in sized + [(other, 20_000) for other in others]:
        path = saved("program.pl", workload(size))
        before, after = (
            timed([sys.executable, __file__, switch, path]).cpu_seconds
            for switch in ("--without", "--with")
        )
        row(workload.__name__, f"{size:,}", f"{before:.2f} s", f"{after:.2f} s", after / before)


if __name__ == "__main__":
    if sys.argv[1:]:
        check(sys.argv[2], sys.argv[1] == "--without")
    else:
        compare()
