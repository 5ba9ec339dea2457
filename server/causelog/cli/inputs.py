"""Opens the programs that a command names."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from causelog.analysis import Snapshot, read_file
from causelog.analysis.disk import EXTENSIONS, overlaid, programs_under, replace_file
from causelog.cli.arguments import UsageError
from causelog.prose import code, listed

if TYPE_CHECKING:
    from causelog.causal.verification import Verification


def read_named(path: str, read: Callable[[str], str] = read_file) -> str:
    try:
        return read(path)
    except OSError as error:
        raise UsageError(f"cannot read {code(path)}: {error.strerror or error}") from None


def write_named(path: str, content: bytes) -> None:
    try:
        replace_file(path, content)
    except OSError as error:
        raise UsageError(f"cannot write {code(path)}: {error.strerror or error}") from None


def open_program(path: str, options: Namespace) -> Snapshot:
    data = list(expanded(options.data))
    texts = {name: read_named(name) for name in (path, *data, *options.observations)}
    if options.random:
        texts["--random"] = "".join(f"% causelog: random {name}\n" for name in options.random)
        data.append("--random")
    return Snapshot(path, overlaid(texts), data=data, observations=options.observations)


def expanded(paths: Iterable[str]) -> Iterator[str]:
    """Windows' shells leave a pattern such as `*.pl` alone. A file of that name comes first."""
    for path in paths:
        if os.path.lexists(path):
            yield path
        else:
            from glob import glob

            yield from sorted(glob(path, recursive=True)) or [path]


def program_paths(paths: Iterable[str]) -> Iterator[str]:
    for path in expanded(paths):
        if not os.path.isdir(path):
            yield path
        elif found := list(programs_under(path)):
            yield from found
        else:
            raise UsageError(f"{code(path)} holds no {listed(EXTENSIONS, 'or')} file")


def chosen_example(snapshot: Snapshot, name: str | None) -> Verification:
    if verification := snapshot.examination.of_example(name):
        return verification
    names = [code(d.name) for d in snapshot.program.databases if d.name is not None]
    known = f"there are {listed(names)}" if names else "the program has none"
    raise UsageError(f"no mega-example is called {code(name)}; {known}")
