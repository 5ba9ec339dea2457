"""The commands and their options. `cli/<command>.py` runs each."""

from argparse import ArgumentParser

from causelog import __version__


class UsageError(Exception):
    """Wrong usage or an unreadable file: exit status 2. Its text is `Prose`."""


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="causelog",
        description="Checks whether data pins down the causal directions of a ProbLog or cplint "
        "program.",
    )
    root.add_argument("--version", action="version", version=f"causelog {__version__}")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    check = command("check", "report diagnostics and verdicts")
    check.add_argument("paths", nargs="+", metavar="PATH", help="a program, or a folder of them")
    _add_data(check)
    _add_format(check, "json", "sarif")
    check.add_argument(
        "--require",
        choices=["verified", "directions-verified"],
        help="exit with 1 unless every program has at least this verdict",
    )

    graph = command("graph", "print the ground causal graph")
    _add_program(graph)
    _add_format(graph, "json", "dot")

    rival = command("rival", "print a program with the same distribution and an edge reversed")
    _add_program(rival)
    rival.add_argument("--line", type=int, required=True, metavar="N", help="the clause's line")

    explain = command("explain", "print the manual page of a diagnostic or status")
    explain.add_argument("code", nargs="?", metavar="CODE", help="without it, list the pages")

    server = command("server", "run the language server on standard input and output")
    server.add_argument("--stdio", action="store_true", help="accepted for editors that pass it")
    return root


def _add_program(command: ArgumentParser) -> None:
    command.add_argument("path", metavar="FILE")
    _add_data(command)
    command.add_argument("--example", metavar="NAME", help="the mega-example (default: the first)")


def _add_data(command: ArgumentParser) -> None:
    command.add_argument(
        "--data", action="append", default=[], metavar="FILE", help="a further file of facts"
    )
    command.add_argument(
        "--random",
        action="append",
        default=[],
        metavar="NAME/ARITY",
        help="a predicate whose facts are observations, as with the pragma",
    )


def _add_format(command: ArgumentParser, *formats: str) -> None:
    command.add_argument("--format", choices=["text", *formats], default="text")
