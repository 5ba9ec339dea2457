"""The one place where a user's files are found, become text, and are written."""

import os
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from causelog.paths import is_in_project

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


def replace_file(path: str, content: bytes) -> None:
    """Writes the file whole or not at all. Its permissions stay, and so does a link to it."""
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as stream:  # A pipe or a device has no content to lose.
            stream.write(content)
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".causelog-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if os.path.lexists(target):
                _copy_permissions(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            os.remove(draft)


def _copy_permissions(original: str, draft: str) -> None:
    from shutil import copystat

    os.close(os.open(original, os.O_WRONLY))  # Renaming alone would get round a read-only file.
    details = os.stat(original)
    if sys.platform != "win32":
        for user in -1, details.st_uid:  # Only root may keep another's file theirs.
            with suppress(OSError):
                os.chown(draft, user, details.st_gid)
    copystat(original, draft)


def overlaid(
    texts: Mapping[str, str], read: Callable[[str], str] = read_file
) -> Callable[[str], str]:
    """Reads these texts in place of their files."""
    return lambda path: texts[path] if path in texts else read(path)


def programs_under(folder: str, most_folders: int | None = None) -> Iterator[str]:
    """In a fixed order, without hidden folders, `node_modules` and links out of a project."""
    for parent, folders, names in islice(os.walk(folder), most_folders):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        paths = (os.path.join(parent, name) for name in sorted(names) if name.endswith(EXTENSIONS))
        yield from (p for p in paths if not os.path.islink(p) or is_in_project(p, program=p))
