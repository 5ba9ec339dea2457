"""The share of a check that goes to faithfulness and positivity."""

import cProfile
import pstats

import workloads
from harness import row, table

import causelog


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
        "% causelog: noise heard/1\n% causelog: observed burglary/1, fire/1\n"
        "0.1::burglary(H) :- house(H).\n0.2::fire(H) :- house(H).\n0.9::heard(H) :- house(H).\n"
        "trouble(H) :- burglary(H).\ntrouble(H) :- fire(H).\ncalls(H) :- trouble(H), heard(H).\n"
        + workloads.facts("house", ([f"h{i}"] for i in range(edges // 2)))
    )


def share_of_assumptions(text):
    with cProfile.Profile() as profile:
        causelog.loads(text).check()
    profiled = pstats.Stats(profile).get_stats_profile()
    return profiled.func_profiles["check_assumptions"].cumtime / profiled.total_tt


if __name__ == "__main__":
    table("Faithfulness and positivity", "Program", "Edges", "Share of a profiled check")
    sized = [(workloads.trade, 100_000), (workloads.cyclic_join, 10_000)]
    for workload, size in [*sized, (epidemic, 20_000), (noisy_alarms, 20_000)]:
        row(workload.__name__, f"{size:,}", f"{share_of_assumptions(workload(size)):.0%}")
