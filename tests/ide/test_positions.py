import pytest

from causelog.ide.positions import PositionEncoding
from causelog.source import Position, Source

SOURCE = Source("a.pl", "é😀€x\r\n\f\u2028\x85y\rz")


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 9), ("utf-16", 4), ("utf-32", 3)])
def test_columns_count_units_of_the_encoding(encoding, column):
    assert PositionEncoding(encoding).position(SOURCE, SOURCE.text.index("x")) == (0, column)


@pytest.mark.parametrize("encoding", PositionEncoding)
def test_every_offset_survives_a_round_trip(encoding):
    offsets = [n for n in range(len(SOURCE.text) + 1) if n != SOURCE.text.index("\n")]
    assert [encoding.offset(SOURCE, encoding.position(SOURCE, n)) for n in offsets] == offsets


@pytest.mark.parametrize("encoding", PositionEncoding)
def test_positions_past_an_end_mean_that_end(encoding):
    assert encoding.offset(SOURCE, Position(0, 99)) == SOURCE.text.index("\r")
    assert encoding.offset(SOURCE, Position(99, 0)) == len(SOURCE.text)


def test_a_position_inside_a_character_means_its_start():
    assert PositionEncoding.UTF_16.offset(SOURCE, Position(0, 2)) == 1
