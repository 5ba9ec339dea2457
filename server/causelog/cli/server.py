"""`causelog server`"""

from argparse import ArgumentParser


def add_options(command: ArgumentParser) -> None:
    command.add_argument("--stdio", action="store_true", help="accepted for editors that pass it")
