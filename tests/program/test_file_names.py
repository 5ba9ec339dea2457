"""The names of files in pragmas."""

import pytest

from support import snapshot


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("data 100%.pl", "data 100%.pl"),
        ("50% sample.pl % the smaller one", "50% sample.pl"),
        ("'top 5 %.pl' % quoted", "top 5 %.pl"),
        ("ann's.pl % causelog: ignore triangle", "ann's.pl"),
    ],
)
def test_a_data_file_is_found(written, name):
    program = snapshot(f"% causelog: data {written}\n0.5::a(X) :- b(X).", {name: "b(1)."})
    assert name in program.sources
