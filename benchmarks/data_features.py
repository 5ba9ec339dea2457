"""The features that work on networks and tables, through the command line, Python and the editor.

    CAUSELOG_CORPUS=FOLDER python benchmarks/data_features.py [NETWORK:ROWS...]

Each public network is imported, sampled, and checked against its samples. There is no peer.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from harness import best_of, saved, time_features, timed, tool

import causelog
from editor import opened, seconds_for

CASES = "survey:1000", "child:10000", "hailfinder:10000", "pigs:2000"
OBSERVED = 20


class Case(NamedTuple):
    network: str
    program: str
    """It names its table."""
    cause: str
    versus: str
    effect: str
    evidence: list[str]


def case_of(name, rows):
    network = str(Path(os.environ["CAUSELOG_CORPUS"], "networks", f"{name}.bif.gz"))
    text = causelog.import_network(network)
    sampling = [tool("causelog"), "sample", saved("plain.pl", text), "-n", rows, "--seed", "1"]
    samples = subprocess.run(sampling, capture_output=True, text=True, check=True).stdout
    saved("rows.csv", samples)
    header, *runs = (line.split(",") for line in samples.splitlines()[:200])
    atoms = {v: [f"{v}({run[n]})" for run in runs] for n, v in enumerate(header)}
    cause, effect, _ = causelog.loads(text).graph().edges[0]
    values = list(dict.fromkeys(atoms[cause]))
    evidence = [own[0] for own in atoms.values()][-min(OBSERVED, len(header) // 2) :]
    program = saved("program.pl", "% causelog: observations rows.csv\n" + text)
    return Case(network, program, values[0], values[1], atoms[effect][0], evidence)


def on_the_command_line(case):
    """Whole processes."""
    given = [word for atom in case.evidence for word in ("--given", atom)]
    commands = {
        "import": ["import", case.network],
        "check": ["check", case.program],
        "graph": ["graph", case.program, "--format", "json"],
        "export": ["graph", case.program, "--format", "bif"],
        "effect": ["effect", case.program, case.cause, case.effect, "--versus", case.versus],
        "fit": ["fit", case.program],
        "sample": ["sample", case.program, "-n", "1000", *given],
    }
    for feature, command in commands.items():
        timing = timed([tool("causelog"), *command], runs=1)
        assert timing.output and "Traceback" not in timing.output, (feature, timing.output)
        yield feature, timing.seconds


def in_python(case):
    """One model answers them all, so the check pays for what they share."""
    model = causelog.load(case.program)
    calls = {
        "import": lambda: causelog.import_network(case.network),
        "check": model.check,
        "graph": lambda: model.graph().details,
        "export": lambda: model.export("bif"),
        "effect": lambda: model.effect(case.cause, case.effect, versus=case.versus),
        "fit": model.fit,
        "sample": lambda: model.sample(1000, given=case.evidence),
    }
    for feature, call in calls.items():
        yield feature, best_of(call, runs=1)


async def in_the_editor(case):
    """On an open program, after an edit."""
    async with opened(case.program) as tab:

        def ask(topic, **params):
            async def answer():
                method, own = f"causelog/{topic}", {"uri": tab.identifier.uri, **params}
                reply = await tab.client.protocol.send_request_async(method, own)
                assert "failure" not in reply, reply

            return answer

        await tab.rest()
        tab.edit(1, 0, 0, "% A note.\n")
        requests = {
            "check": tab.rest,
            "graph": ask("graph"),
            "export": ask("export", format="bif"),
            "effect": ask("effect", cause=case.cause, effect=case.effect, versus=case.versus),
            "fit": ask("fit"),
        }
        times = {feature: await seconds_for(request) for feature, request in requests.items()}
    return times.items()


def main(names):
    cases = ((name, case_of(*name.split(":"))) for name in names)
    time_features(
        "Seconds for each network and number of rows",
        cases,
        on_the_command_line,
        in_python,
        in_the_editor,
    )


if __name__ == "__main__":
    main(sys.argv[1:] or CASES)
