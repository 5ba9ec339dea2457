"""What the files near a program hold: which read it, and which have the facts that it lacks."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from causelog.analysis import read_file
from causelog.analysis.disk import EXTENSIONS
from causelog.ide.document import Document
from causelog.ide.language.index import FileIndex
from causelog.paths import identity
from causelog.source import Source

# The editor waits for these searches.
_MOST_FILES = 500
_MOST_BYTES = 32 << 20
_NAMES_A_FILE = re.compile(r"^[ \t]*(?:[:?]-|%+[ \t]*causelog:).*", re.MULTILINE)


def readers_on_disk(path: str) -> list[str]:
    """The programs in the file's folder, or the one above, that consult it or take it as data."""
    folder, stem = os.path.dirname(path), os.path.basename(path).removesuffix(".pl")
    spellings = {identity(path), identity(path).removesuffix(".pl")}

    def reads_it(other: str, text: str) -> bool:
        lines = [line for line in _NAMES_A_FILE.findall(text) if stem in line]
        index = FileIndex(Document(Source(other, "\n".join(lines)), 0))
        index.refresh()
        named = (os.path.join(os.path.dirname(other), name) for name in index.named_files())
        return not spellings.isdisjoint(map(identity, named))

    near = _programs_in([folder, os.path.dirname(folder)], but=path)
    return [other for other, text in near if stem in text and reads_it(other, text)]


def files_with_facts(path: str, name: str) -> list[str]:
    """The names of the program's siblings that have a clause for a predicate of this name."""
    head = re.compile(rf"(?:^|\.[ \t])[ \t]*{re.escape(name)}[(.]", re.MULTILINE)
    near = _programs_in([os.path.dirname(path)], but=path)
    return [os.path.basename(other) for other, text in near if name in text and head.search(text)]


def _programs_in(folders: list[str], but: str) -> Iterator[tuple[str, str]]:
    """The paths and texts of as many as the limits allow."""
    paths: list[str] = []
    for folder in dict.fromkeys(folders):
        with suppress(OSError):
            names = sorted(name for name in os.listdir(folder) if name.endswith(EXTENSIONS))
            paths += (os.path.join(folder, name) for name in names)
    room = _MOST_BYTES
    for path in islice(paths, _MOST_FILES):
        with suppress(OSError):
            if path != but and (size := os.path.getsize(path)) <= room:
                room -= size
                yield path, read_file(path)
