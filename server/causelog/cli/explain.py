"""`causelog explain`"""

from argparse import ArgumentParser, Namespace

from causelog.analysis import manual
from causelog.cli.arguments import (
    UsageError,
)
from causelog.prose import code, did_you_mean


def add_options(command: ArgumentParser) -> None:
    command.add_argument("code", nargs="?", metavar="CODE", help="without it, list the pages")


def run(options: Namespace) -> int:
    if options.code is None:
        width = max(map(len, manual.codes()))
        for name in manual.codes():
            print(f"{name:{width}}  {manual.summary(name)}")
    elif page := manual.page(options.code):
        print(page, end="")
    else:
        hint = did_you_mean(options.code, manual.codes()) or "; causelog explain lists them"
        raise UsageError(f"no manual page is called {code(options.code)}{hint}")
    return 0
