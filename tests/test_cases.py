"""Each program under `cases/` is a test. `expectations.py` gives the format of its comments."""

from pathlib import Path

import pytest

from expectations import check_program

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    "path", sorted(CASES.rglob("*.pl")), ids=lambda path: path.relative_to(CASES).as_posix()
)
def test_case(path):
    assert "% expect " in path.read_text(encoding="utf-8")
    check_program(path)
