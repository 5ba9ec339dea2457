"""The commands and their options. `cli/<command>.py` runs each."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any

from causelog import __version__


class UsageError(Exception):
    """Wrong usage or an unreadable file: exit status 2. Its text is `Prose`."""


class _Command(ArgumentParser):
    """Takes atoms on both sides of an option, as in `query FILE --do a b`."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        options, rest = super().parse_known_args(args, namespace)
        if any(action.dest == "atoms" and action.nargs == "*" for action in self._actions):
            options.atoms += [word for word in rest if not word.startswith("-")]
            rest = [word for word in rest if word.startswith("-")]
        return options, rest


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="causelog",
        description="Checks whether data pins down the causal directions of a ProbLog or cplint "
        "program.",
    )
    root.add_argument("--version", action="version", version=f"causelog {__version__}")
    commands = root.add_subparsers(
        dest="command", required=True, metavar="COMMAND", parser_class=_Command
    )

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

    query = command("query", "print probabilities, and say which ones to trust")
    _add_scenario(query, "an atom, perhaps with variables (default: the file's queries)")
    _add_format(query, "json")
    query.add_argument(
        "--method",
        choices=["exact", "sampled"],
        help="use only this method (default: sample what is too large for exact inference)",
    )
    query.add_argument(
        "--samples", type=_at_least(1), default=100_000, metavar="N", help="samples to aim for"
    )
    query.add_argument(
        "--seed", type=_at_least(0), default=0, metavar="S", help="for sampled answers"
    )

    sample = command("sample", "print random runs of a program as CSV")
    _add_scenario(sample, "a column (default: the file's queries, or else every random atom)")
    sample.add_argument(
        "-n", type=_at_least(0), required=True, metavar="N", help="the number of rows"
    )
    sample.add_argument("--seed", type=_at_least(0), metavar="S", help="makes the rows repeatable")
    sample.add_argument("--all", action="store_true", help="a column for every random atom")

    compare = command("compare", "compare a program with a graph learned from its samples")
    _add_program(compare)
    compare.add_argument(
        "atoms", nargs="*", metavar="ATOM", help="a variable to show the learner (default: all)"
    )
    compare.add_argument(
        "--do", action="append", required=True, metavar="LIT", help="such as a, \\+a or a(5)"
    )
    compare.add_argument(
        "-n", type=_at_least(200), default=2000, metavar="N", help="samples (default: 2000)"
    )
    compare.add_argument("--seed", type=_at_least(0), default=0, metavar="S")
    compare.add_argument(
        "--plots", default=".", metavar="FOLDER", help="where to save the plots (default: here)"
    )
    _add_format(compare, "json")

    independent = command("independent", "say whether the graph makes two atoms independent")
    _add_program(independent)
    independent.add_argument("atoms", nargs=2, metavar="ATOM")
    _add_literals(independent, "--given", "an atom whose value is known")
    _add_format(independent, "json")

    adjust = command("adjust", "print what to adjust for to estimate the effect of a cause")
    _add_program(adjust)
    adjust.add_argument("cause", metavar="CAUSE")
    adjust.add_argument("effect", metavar="EFFECT")
    _add_format(adjust, "json")

    layout = command("format", "lay out programs in place, keeping their comments and meaning")
    layout.add_argument("paths", nargs="+", metavar="PATH", help="a program, a folder, or -")
    layout.add_argument("--check", action="store_true", help="only list what would change")

    explain = command("explain", "print the manual page of a diagnostic or status")
    explain.add_argument("code", nargs="?", metavar="CODE", help="without it, list the pages")

    server = command("server", "run the language server on standard input and output")
    server.add_argument("--stdio", action="store_true", help="accepted for editors that pass it")
    return root


def _add_program(command: ArgumentParser) -> None:
    command.add_argument("path", metavar="FILE")
    _add_data(command)
    command.add_argument("--example", metavar="NAME", help="the mega-example (default: the first)")


def _add_scenario(command: ArgumentParser, meaning_of_atoms: str) -> None:
    _add_program(command)
    command.add_argument("atoms", nargs="*", metavar="ATOM", help=meaning_of_atoms)
    _add_literals(command, "--given", "evidence, a or \\+a, about the world after any --do")
    _add_literals(command, "--do", "an intervention")
    _add_literals(command, "--observed", "evidence from before the --do, for a counterfactual")


def _add_literals(command: ArgumentParser, option: str, meaning: str) -> None:
    command.add_argument(option, action="append", default=[], metavar="LIT", help=meaning)


def _at_least(least: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < least:
            raise ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return integer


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
