"""After any edits, a snapshot that builds on the last one equals one made from scratch."""

import random
import re
from pathlib import Path

import pytest

from causelog.limits import Cancelled, Watcher
from support import seeds, snapshot

CASES = Path(__file__).parent / "cases"
TEXTS = [path.read_text("utf-8") for path in sorted(CASES.rglob("*.pl"))]
TRADE = (CASES / "core" / "trade.pl").read_text("utf-8")
PIECES = [".", ",", "(", ")", "\\+", "%", "'", ":-", "X", " ", "\n", "0.5::", ";", "[", "/*", "_"]


def edited(draw, text):
    at = draw.randint(0, len(text))
    lines = text.split("\n")
    line = draw.randrange(len(lines))
    weights = list(re.finditer(r"\d\.\d+", text))
    match draw.choice(["comment", "weight", "weight", "line", "swap", "type", "delete"]):
        case "weight" if weights:
            start, end = draw.choice(weights).span()
            return text[:start] + draw.choice(["0.2", "0.5", "0.75", "1.0", "0.0"]) + text[end:]
        case "line":
            lines.insert(line, draw.choice(draw.choice(TEXTS).split("\n")))
        case "swap":
            lines.append(lines.pop(line))
        case "type":
            return text[:at] + draw.choice(PIECES) + text[at:]
        case "delete":
            return text[:at] + text[at + draw.randint(1, 6) :]
        case _:
            lines.insert(line, "% a note")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", seeds(60))
def test_results_after_random_edits_equal_results_from_scratch(seed):
    draw = random.Random(seed)
    text, previous = draw.choice(TEXTS), None
    for _ in range(8):
        previous = snapshot(text, previous=previous)
        assert previous.report == snapshot(text).report, text
        has_error = any(d.code == "syntax-error" for d in previous.report.diagnostics)
        text = edited(draw, draw.choice(TEXTS) if has_error else text)


@pytest.mark.parametrize(
    ("old", "new", "grounds"),
    [
        ("0.2::", "\n% a comment\n0.2 :: ", False),
        ("0.6::", "0.9::", False),
        ("0.6::", "1.0::", False),
        ("country(c3).", "country(c4).", True),
        ("\\+corrupt", "corrupt", True),
    ],
)
def test_only_a_change_of_structure_grounds_again(old, new, grounds):
    before, stages = snapshot(TRADE), []
    assert before.report.edges == 6
    after = snapshot(TRADE.replace(old, new), previous=before, watcher=Watcher(stages.append))
    assert after.report == snapshot(TRADE.replace(old, new)).report
    assert ("Grounding" in stages) == grounds


def test_a_cancelled_reading_keeps_the_statements_of_the_one_before():
    text = "0.5::a :- e(X).\n" + "".join(f"e({n}).\n" for n in range(5000))
    first = snapshot(text)
    kept = first.files.loaded[0].parsed.statements[100]
    cancelled = snapshot("\n" + text, previous=first, watcher=Watcher(is_cancelled=lambda: True))
    with pytest.raises(Cancelled):
        _ = cancelled.files
    assert snapshot(" " + text, previous=cancelled).files.loaded[0].parsed.statements[100] is kept
