"""Unpacks Causelog and its dependencies for one platform and every supported Python."""

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

ROOT = Path(__file__).parent.parent
PYTHON_VERSIONS = ["3.14", "3.15"]
# The libraries' test suites, and what only a compiler or a type checker reads.
# NumPy's f2py stays, because SciPy imports it.
UNUSED = re.compile(r"/tests/|^numpy/_core/_simd\.|\.(h|hh|c|a|lib|pxd|pyi)$")
# These say how a wheel was built, and change nothing that it does.
BUILD_RECORD = re.compile(r"\.dist-info/|^numpy/__config__\.py$")


def manylinux(machine: str) -> list[str]:
    # pip widens a macOS tag to older systems by itself, but not these. VS Code needs glibc 2.28.
    tags = [f"manylinux_2_{minor}" for minor in range(28, 16, -1)]
    return [f"{tag}_{machine}" for tag in [*tags, "manylinux2014"]]


WHEEL_PLATFORMS = {
    "linux-x64": manylinux("x86_64"),
    "linux-arm64": manylinux("aarch64"),
    "darwin-x64": ["macosx_12_0_x86_64"],
    "darwin-arm64": ["macosx_12_0_arm64"],
    "win32-x64": ["win_amd64"],  # clingo has no wheel for Windows on Arm.
}


def bundle(target: str, destination: Path) -> None:
    libraries: dict[str, list[str]] = {}
    with TemporaryDirectory() as scratch:
        pip("wheel", "--no-deps", f"--wheel-dir={scratch}", str(ROOT))
        [causelog] = Path(scratch).glob("*.whl")
        for version in PYTHON_VERSIONS:
            wheels = download(causelog, target, version, Path(scratch, version))
            libraries[version] = [unpack(wheel, destination) for wheel in wheels]
    (destination / "libraries.json").write_text(json.dumps(libraries, indent=2))
    shutil.copy(ROOT / "vscode-extension" / "launch.py", destination)


def download(wheel: Path, target: str, version: str, folder: Path) -> list[Path]:
    """The wheel and all that it depends on."""
    pip(
        "download",
        "--only-binary=:all:",
        f"--python-version={version}",
        *(f"--platform={platform}" for platform in WHEEL_PLATFORMS[target]),
        f"--dest={folder}",
        str(wheel),
    )
    return sorted(folder.glob("*.whl"))


def unpack(wheel: Path, destination: Path) -> str:
    """Gives the wheel's folder, which it shares with the other builds of its release if it can.

    A compiled module has its Python version in its name, and the other files are mostly the same.
    """
    release = "-".join(wheel.stem.split("-")[:2])
    with ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if not UNUSED.search(name)]
        clashes = any(
            (file := destination / release / name).is_file()
            and not BUILD_RECORD.search(name)
            and file.read_bytes() != archive.read(name)
            for name in names
        )
        folder = wheel.stem if clashes else release
        archive.extractall(destination / folder, names)
    return folder


def pip(*arguments: str) -> None:
    if subprocess.call([sys.executable, "-m", "pip", "--quiet", *arguments]):
        sys.exit(f"pip {arguments[0]} failed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=WHEEL_PLATFORMS)
    parser.add_argument("destination", type=Path)
    bundle(**vars(parser.parse_args()))
