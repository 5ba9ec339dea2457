"""Runs the Causelog that the extension carries, on a Python that has no packages.

With `--probe` it only says whether this Python can, so it must itself run on old ones.
"""

import json
import platform
import sys
from pathlib import Path

HERE = Path(__file__).parent
LIBRARIES = json.loads((HERE / "libraries.json").read_text())
"""The folders for each version of Python."""
VERSION = ".".join(platform.python_version_tuple()[:2])


def why_unfit() -> str:
    """Empty if the compiled libraries load, which settles architecture and build at once."""
    if VERSION not in LIBRARIES:
        return f"is Python {VERSION}, and the extension has libraries for {' and '.join(LIBRARIES)}"
    try:
        import numpy  # noqa: F401
    except ImportError:
        return (
            f"({platform.python_implementation()} for {platform.machine()}) cannot load the "
            "extension's libraries, which are for standard CPython on VS Code's architecture"
        )
    return ""


if __name__ == "__main__":
    sys.path += [str(HERE / name) for name in LIBRARIES.get(VERSION, [])]
    if sys.argv[1:] == ["--probe"]:
        print(json.dumps({"executable": sys.executable, "problem": why_unfit()}))
    else:
        from causelog.cli import main

        sys.exit(main())
