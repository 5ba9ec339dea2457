import pytest

from causelog.inference import exact, loops


@pytest.fixture(params=["default", "elimination", "sweeping", "diagrams"])
def engine(request, monkeypatch):
    """Small programs would otherwise only ever reach the truth tables."""
    if request.param != "default":
        monkeypatch.setattr(exact, "by_truth_tables", lambda *_: None)
    if request.param in ("sweeping", "diagrams"):
        monkeypatch.setattr(exact, "_by_elimination", lambda *_: None)
    if request.param == "diagrams":
        monkeypatch.setattr(exact, "_by_sweeping", lambda *_: None)
        monkeypatch.setattr(loops, "_MOST_UNROLLED", 0)
        monkeypatch.setattr(loops, "reached", lambda *_: None)
