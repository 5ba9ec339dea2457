"""When two paths are one file, and which files a program may name."""

import os

PROJECT_MARKERS = ("causelog.toml", "pyproject.toml", ".git")


def identity(path: str) -> str:
    """One name for all the ways to spell a file's path, symbolic links included."""
    try:
        return os.path.normcase(os.path.realpath(path))
    except ValueError:  # A program may name a file that no system allows.
        return path


def is_in_project(path: str, program: str) -> bool:
    """Whether a program may name this file. Someone else's program must not show private ones.

    Its project is the nearest folder with a marker, or else the program's own. Hidden files and
    folders are no part of it, since `.git/config` and `.env` hold secrets.
    """
    folder, target = identity(os.path.dirname(os.path.abspath(program))), identity(path)
    try:
        shared = os.path.commonpath([folder, target])
    except ValueError:  # They are on different drives.
        return False
    is_hidden = any(name.startswith(".") for name in target[len(shared) :].split(os.sep))
    return not is_hidden and len(shared) >= len(_project_around(folder))


def _project_around(folder: str) -> str:
    candidate = folder
    while not any(os.path.exists(os.path.join(candidate, name)) for name in PROJECT_MARKERS):
        if candidate == os.path.dirname(candidate):
            return folder
        candidate = os.path.dirname(candidate)
    return candidate
