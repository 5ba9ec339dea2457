"""Every feature on every workload, through the command line, Python and the editor.

Nothing is tuned to these runs. They have no peer, and serve to find the slowest feature.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import workloads
from harness import best_of, saved, time_features, timed, tool
from lsprotocol import types

import causelog
from editor import opened, seconds_for

WORKLOADS = [*workloads.CHECK_WORKLOADS, workloads.mega_examples]
SAMPLES = 1000


class Case(NamedTuple):
    path: str
    cause: str
    effect: str
    claim: int
    """The number of an undetermined clause among those with causes, or of the first."""
    line: int


def case_of(workload, edges):
    text = workload(edges)
    model = causelog.loads(text)
    claims = [clause for clause in model.check().clauses if clause.has_causes]
    claim = next((n for n, clause in enumerate(claims) if clause.has_rival), 0)
    cause, effect, _ = model.graph().edges[0]
    line = text.count("\n", 0, claims[claim].span.start)
    return Case(saved("program.pl", text), cause, effect, claim, line)


def on_the_command_line(case):
    """Whole processes."""
    commands = {
        "check": ["check"],
        "graph": ["graph"],
        "query": ["query", case.effect],
        "query with do": ["query", case.effect, "--do", case.cause],
        "sample": ["sample", case.effect, "-n", str(SAMPLES)],
        "independence": ["independent", case.cause, case.effect],
        "adjustment": ["adjust", case.cause, case.effect],
        "rival": ["rival", "--line", str(case.line + 1)],
        "format": ["format", "--check"],
    }
    for feature, (command, *options) in commands.items():
        timing = timed([tool("causelog"), command, case.path, *options], runs=1)
        assert "Traceback" not in timing.output, timing.output
        yield feature, timing.seconds


def in_python(case):
    """Each call loads a new model. The process has seen the program, so its caches are warm."""
    calls = {
        "check": lambda model: model.check(),
        "graph": lambda model: model.graph(),
        "query": lambda model: model.query(case.effect),
        "query with do": lambda model: model.query(case.effect, do=case.cause),
        "sample": lambda model: model.sample(SAMPLES, case.effect),
        "independence": lambda model: model.independence(case.cause, case.effect),
        "adjustment": lambda model: model.adjustment(case.cause, case.effect),
    }
    for feature, call in calls.items():
        yield feature, best_of(lambda call=call: call(causelog.load(case.path)), runs=1)


async def in_the_editor(case):
    """On an open program, after an edit."""
    async with opened(case.path) as tab:
        client, document = tab.client, tab.identifier
        text = Path(case.path).read_text().splitlines()[case.line]
        head = types.Position(case.line, text.find("::") + 2 if "::" in text else 0)

        def ask(topic, **params):
            method, params = f"causelog/{topic}", {"uri": document.uri, **params}
            return lambda: client.protocol.send_request_async(method, params)

        tab.edit(case.line, len(text), len(text), " 0.5::unrelated.")
        requests = {
            "check": tab.verdict,
            "graph": ask("graph"),
            "query": ask("marginals", atoms=[case.effect]),
            "query with do": ask("marginals", atoms=[case.effect], do=[case.cause]),
            "rival": ask("rival", clause=case.claim),
            "format": lambda: client.text_document_formatting_async(
                types.DocumentFormattingParams(document, types.FormattingOptions(4, True))
            ),
            "rename": lambda: client.text_document_rename_async(
                types.RenameParams(document, head, "renamed")
            ),
        }
        times = {feature: await seconds_for(request) for feature, request in requests.items()}
    return times.items()


def main(sizes):
    for edges in sizes:
        cases = ((workload.__name__, case_of(workload, edges)) for workload in WORKLOADS)
        time_features(
            f"Seconds at about {edges:,} edges",
            cases,
            on_the_command_line,
            in_python,
            in_the_editor,
        )


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [100, 10_000])
