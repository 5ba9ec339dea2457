import pytest

from causelog.inference import compiled_model, diagrams, exact, loops


@pytest.fixture(params=["default", "tables", "elimination", "diagrams"])
def engine(request, monkeypatch):
    """Small programs would otherwise only ever reach the truth tables."""
    if request.param == "tables":
        monkeypatch.setattr(compiled_model.CompiledModel, "is_tabular", lambda *_: True)
    elif request.param != "default":
        monkeypatch.setattr(diagrams, "_MOST_TABULATED_COINS", -1)
    if request.param == "diagrams":
        monkeypatch.setattr(exact, "_by_elimination", lambda *_: None)
        monkeypatch.setattr(loops, "_MOST_UNROLLED", 0)
        monkeypatch.setattr(loops, "reached", lambda *_: None)
