"""The one place where a user's files are found and become text."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

EXTENSIONS = (".pl", ".plp", ".problog", ".pbl", ".cpl", ".lpad")
MAX_FILE_BYTES = 1 << 30
"""Refused unread. The limit that users set, `limits.file_megabytes`, is far below it."""
MAX_NETWORK_MEGABYTES = 16


def read_file(path: str) -> str:
    """Bytes that are not UTF-8 become U+FFFD, which the parser allows in comments alone."""
    _require_regular(path)
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        return file.read()


def read_network_file(path: str) -> str:
    """Like `read_file`, and unpacks a file whose name ends in `.gz`."""
    import gzip
    import zlib

    _require_regular(path)
    opener = gzip.open if path.lower().endswith(".gz") else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace", newline="") as file:
            text: str = file.read((MAX_NETWORK_MEGABYTES << 20) + 1)
    except (EOFError, zlib.error) as error:
        raise OSError(f"the archive is damaged: {error}") from None
    if len(text) > MAX_NETWORK_MEGABYTES << 20:
        raise OSError(f"it holds more than {MAX_NETWORK_MEGABYTES} MB of text")
    return text


def _require_regular(path: str) -> None:
    details = os.stat(path)
    if not stat.S_ISREG(details.st_mode):  # A pipe or a device might never end.
        raise OSError("not a regular file")
    if details.st_size > MAX_FILE_BYTES:
        raise OSError("larger than 1 GB")


def overlaid(
    texts: Mapping[str, str], read: Callable[[str], str] = read_file
) -> Callable[[str], str]:
    """Reads these texts in place of their files."""
    return lambda path: texts[path] if path in texts else read(path)


def programs_under(folder: str, most_folders: int | None = None) -> Iterator[str]:
    """In a fixed order. Hidden folders and `node_modules` are left out."""
    for parent, folders, names in islice(os.walk(folder), most_folders):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        yield from (os.path.join(parent, n) for n in sorted(names) if n.endswith(EXTENSIONS))
