"""Unpacks Causelog and its dependencies for one platform and every supported Python."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

ROOT = Path(__file__).parent.parent
PYTHON_VERSIONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]


def manylinux(machine: str) -> list[str]:
    # pip widens a macOS tag to older systems by itself, but not these. VS Code needs glibc 2.28.
    tags = [f"manylinux_2_{minor}" for minor in range(28, 16, -1)]
    return [f"{tag}_{machine}" for tag in [*tags, "manylinux2014"]]


WHEEL_PLATFORMS = {
    "linux-x64": manylinux("x86_64"),
    "linux-arm64": manylinux("aarch64"),
    "darwin-x64": ["macosx_12_0_x86_64"],
    "darwin-arm64": ["macosx_12_0_arm64"],
    "win32-x64": ["win_amd64"],
    "win32-arm64": ["win_arm64"],
}


def bundle(target: str, destination: Path) -> None:
    """Each wheel gets one folder, which all the Python versions that can use it share."""
    libraries: dict[str, list[str]] = {}
    with TemporaryDirectory() as scratch:
        pip("wheel", "--no-deps", f"--wheel-dir={scratch}", str(ROOT))
        [causelog] = Path(scratch).glob("*.whl")
        for version in PYTHON_VERSIONS:
            wheels = download(causelog, target, version, Path(scratch, version))
            libraries[version] = [wheel.stem for wheel in wheels]
            for wheel in wheels:
                unpack(wheel, destination / wheel.stem)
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


def unpack(wheel: Path, folder: Path) -> None:
    if not folder.exists():
        with ZipFile(wheel) as archive:
            # The libraries' own test suites are much of their size.
            archive.extractall(folder, (n for n in archive.namelist() if "/tests/" not in n))


def pip(*arguments: str) -> None:
    if subprocess.call([sys.executable, "-m", "pip", "--quiet", *arguments]):
        sys.exit(f"pip {arguments[0]} failed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=WHEEL_PLATFORMS)
    parser.add_argument("destination", type=Path)
    bundle(**vars(parser.parse_args()))
