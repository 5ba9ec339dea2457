"""The commands, and the options that several share. `cli/<command>.py` declares and runs each."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from importlib import import_module
from typing import Any

from causelog import __version__

_COMMANDS = {
    "check": "report diagnostics and verdicts",
    "graph": "print the ground causal graph",
    "rival": "print a program with the same distribution and an edge reversed",
    "query": "print probabilities, and say which ones to trust",
    "sample": "print random runs of a program as CSV",
    "fit": "print a program with its weights fitted to the observations",
    "compare": "compare a program with a graph learned from its samples",
    "effect": "print the effect of a cause, how it is identified, and how far to trust it",
    "independent": "say whether the graph makes two atoms independent",
    "adjust": "print what to adjust for to estimate the effect of a cause",
    "import": "print a BIF network or a DAGitty graph as a program",
    "format": "lay out programs in place, keeping their comments and meaning",
    "explain": "print the manual page of a diagnostic or status",
    "server": "run the language server on standard input and output",
}


class UsageError(Exception):
    """Wrong usage or an unreadable file: exit status 2. Its text is `Prose`."""


class _Command(ArgumentParser):
    """One command's parser. Takes atoms on both sides of an option, as in `query FILE --do a b`."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        import_module(f"causelog.cli.{self.get_default('name')}").add_options(self)
        options, rest = super().parse_known_args(args, namespace)
        if any(action.dest == "atoms" and action.nargs == "*" for action in self._actions):
            options.atoms += [word for word in rest if not word.startswith("-")]
            rest = [word for word in rest if word.startswith("-")]
        return options, rest


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="causelog",
        description="Checks whether another causal direction would fit a ProbLog or cplint "
        "program.",
    )
    root.add_argument("--version", action="version", version=f"causelog {__version__}")
    commands = root.add_subparsers(
        dest="command", required=True, metavar="COMMAND", parser_class=_Command
    )

    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary, description=summary).set_defaults(name=name)
    return root


def add_program(command: ArgumentParser) -> None:
    command.add_argument("path", metavar="FILE")
    add_data(command)
    command.add_argument("--example", metavar="NAME", help="the mega-example (default: the first)")


def add_scenario(command: ArgumentParser, meaning_of_atoms: str) -> None:
    add_program(command)
    command.add_argument("atoms", nargs="*", metavar="ATOM", help=meaning_of_atoms)
    add_literals(command, "--given", "evidence, a or \\+a, about the world after any --do")
    add_literals(command, "--do", "an intervention")
    add_literals(command, "--observed", "evidence from before the --do, for a counterfactual")


def add_literals(command: ArgumentParser, option: str, meaning: str) -> None:
    command.add_argument(option, action="append", default=[], metavar="LIT", help=meaning)


def at_least(least: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < least:
            raise ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return integer


def add_data(command: ArgumentParser) -> None:
    command.add_argument(
        "--data", action="append", default=[], metavar="FILE", help="a further file of facts"
    )
    command.add_argument(
        "--observations",
        action="append",
        default=[],
        metavar="FILE",
        help="a CSV or TSV table to check against, in place of those that pragmas name",
    )
    command.add_argument(
        "--random",
        action="append",
        default=[],
        metavar="NAME/ARITY",
        help="a predicate whose facts are observations, as with the pragma",
    )


def add_format(command: ArgumentParser, *formats: str) -> None:
    command.add_argument("--format", choices=["text", *formats], default="text")
