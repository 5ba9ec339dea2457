"""Runs the Causelog that the extension carries, on a Python that has no packages."""

import json
import sys
from pathlib import Path


def bundled_libraries() -> list[str]:
    here = Path(__file__).parent
    by_version: dict[str, list[str]] = json.loads((here / "libraries.json").read_text())
    # A Python that is newer than the extension can still use every pure library.
    newest = list(by_version.values())[-1]
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    return [str(here / name) for name in by_version.get(version, newest)]


if __name__ == "__main__":
    sys.path += bundled_libraries()
    from causelog.cli import main

    sys.exit(main())
