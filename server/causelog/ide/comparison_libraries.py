"""The comparison's heavy libraries, which only the user's own interpreter can supply."""

import json
import os
import shlex
import subprocess
import sys
from importlib import import_module, invalidate_caches, metadata

from causelog.prose import Prose

REQUIREMENTS = {
    "matplotlib": ">=3.9",
    "pandas": ">=2.2",
    "pgmpy": ">=1.1.2,<2",
    "scikit-learn": ">=1.6",
    "scipy": ">=1.14",
}
_PRINT_PATH = "import json, sys; print(); print(json.dumps(sys.path))"


def why_missing() -> Prose | None:
    """Makes the installed libraries importable. It is quick, since it imports none."""
    if sys.flags.no_site:
        # They go last, so that the libraries which the extension carries stay in use.
        sys.path += [folder for folder in _usual_path() if folder not in sys.path]
    invalidate_caches()
    if all(any(metadata.distributions(name=name)) for name in REQUIREMENTS):
        return None
    return "The comparison needs libraries that this Python does not have."


def why_broken() -> Prose | None:
    try:
        import_module("causelog.fitting.comparison.experiment")
    except (ImportError, ValueError) as error:  # A build for NumPy 1 raises the second.
        print(repr(error), file=sys.stderr)
        return "This Python has the comparison's libraries, but they do not load; see the log."
    return None


def install_command() -> str:
    is_windows = os.name == "nt"
    python = (
        subprocess.list2cmdline([sys.executable]) if is_windows else shlex.quote(sys.executable)
    )
    wanted = (f'"{name}{versions}"' for name, versions in REQUIREMENTS.items())
    return " ".join([python, "-m pip install", *wanted])


def _usual_path() -> list[str]:
    """With the user's own packages, and without the working folder."""
    command = [sys.executable, "-E", "-P", "-c", _PRINT_PATH]
    return list(json.loads(subprocess.check_output(command).splitlines()[-1]))
