"""The comparison's heavy libraries, which only the user's own interpreter can supply."""

import json
import os
import shlex
import subprocess
import sys
import sysconfig
from importlib import import_module, invalidate_caches, metadata
from typing import NamedTuple

from causelog.prose import Prose, code

REQUIREMENTS = "matplotlib", "pandas", "pgmpy", "scikit-learn", "scipy"
_LAST_PYTHON = 3, 14
"""The last for which pgmpy has a release."""
_PRINT_PATH = "import json, sys; print(); print(json.dumps(sys.path))"


class Unequipped(NamedTuple):
    """Why this Python cannot compare."""

    reason: Prose
    command: str | None = None
    """What mends it, in the system's usual shell."""


class Interpreter(NamedTuple):
    """What decides how packages get into a Python."""

    executable: str
    is_windows: bool
    is_managed: bool
    """Whether pip refuses to install into it (PEP 668)."""
    home: str


def why_missing() -> Unequipped | None:
    """Makes the installed libraries importable. It is quick, since it imports none."""
    if sys.flags.no_site:
        # They go last, so that the libraries which the extension carries stay in use.
        sys.path += [folder for folder in _usual_path() if folder not in sys.path]
    invalidate_caches()
    if all(any(metadata.distributions(name=name)) for name in REQUIREMENTS):
        return None
    if sys.version_info[:2] > _LAST_PYTHON:
        return Unequipped(
            "The comparison needs pgmpy, which has no release for this Python. "
            "Run the server with Python {}.{}.".format(*_LAST_PYTHON)
        )
    return remedy("The comparison needs libraries that this Python does not have.", _running())


def why_broken() -> Unequipped | None:
    try:
        import_module("causelog.fitting.comparison.experiment")
    except (ImportError, ValueError) as error:  # A build for NumPy 1 raises the second.
        print(repr(error), file=sys.stderr)
        reason = "This Python has the comparison's libraries, but they do not load; see the log."
        return remedy(reason, _running(), "--upgrade")
    return None


def remedy(reason: Prose, python: Interpreter, *options: str) -> Unequipped:
    def run(program: str, *arguments: str) -> str:
        if python.is_windows:  # PowerShell takes a quoted path for a string, unless & precedes it.
            return " ".join(["&", *map(_powershell_word, [program, *arguments])])
        return shlex.join([program, *arguments])

    command = "This PowerShell command" if python.is_windows else "This command"
    install = "-m", "pip", "install", *options, *REQUIREMENTS
    if not python.is_managed:
        return Unequipped(f"{reason} {command} installs them:", run(python.executable, *install))
    if python.is_windows:
        folder, inside = rf"{python.home}\causelog-python", r"\Scripts\python.exe"
    else:
        folder, inside = f"{python.home}/causelog-python", "/bin/python"
    return Unequipped(
        f"{reason} Its packages are managed externally. {command} installs them in a new "
        f"environment; afterwards choose {code(folder + inside)} as the server's Python:",
        f"{run(python.executable, '-m', 'venv', folder)}; {run(folder + inside, *install)}",
    )


def _powershell_word(word: str) -> str:
    return word if word.replace("-", "").isalnum() else "'" + word.replace("'", "''") + "'"


def _running() -> Interpreter:
    marker = os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
    is_managed = sys.prefix == sys.base_prefix and os.path.isfile(marker)
    return Interpreter(sys.executable, os.name == "nt", is_managed, os.path.expanduser("~"))


def _usual_path() -> list[str]:
    """With the user's own packages, and without the working folder."""
    command = [sys.executable, "-E", "-P", "-c", _PRINT_PATH]
    return list(json.loads(subprocess.check_output(command).splitlines()[-1]))
