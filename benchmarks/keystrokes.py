"""How long the language features take right after a keystroke, on a file of 100,000 facts."""

import statistics
import time

from harness import row, table

from causelog.analysis import Snapshot
from causelog.ide.document import Document
from causelog.ide.editing import edited
from causelog.ide.language import navigation, outline
from causelog.ide.language.colours import coloured
from causelog.ide.language.completion import complete
from causelog.ide.language.library import Library
from causelog.ide.language.signatures import signature_help
from causelog.source import Source

RULES = "0.3::smokes(X) :- person(X).\n0.2::smokes(X) :- friend(X,Y), person(Y), rich(X).\n"
FACTS = "".join(f"person(p{n}).\nfriend(p{n},p{n * 7 % 50_000}).\n" for n in range(50_000))
TYPED = "query(smokes(p4999)).\nfriend(p1,p49).\n"


def milliseconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return (time.process_time() - start) * 1000


def main():
    document = Document(Source("people.pl", RULES + FACTS), 0)
    document.report = Snapshot(document.path, lambda path: _read(document, path)).report
    library = Library({document.path: document}, list)
    features = {
        "completion": complete,
        "signature help": signature_help,
        "definition": lambda project, at: navigation.definitions(library, project, at - 3),
        "highlights": lambda project, at: navigation.highlights(project, at - 3),
        "colours of 60 lines": lambda project, at: coloured(project, 0, 1200),
        "symbols": lambda project, at: outline.symbols(project.files[0]),
        "folding": lambda project, at: outline.folds(project.files[0]),
    }
    first = milliseconds(library.project, document)
    times = {name: [] for name in ("edit and parse", "index", *features)}
    for at, character in enumerate(TYPED, len(RULES)):

        def edit(at=at, character=character):
            document.change(edited(document.source, at, at, character), 0)

        times["edit and parse"].append(milliseconds(edit))
        times["index"].append(milliseconds(library.project, document))
        for name, feature in features.items():
            times[name].append(milliseconds(feature, library.project(document), at + 1))
    table("Processor time after a keystroke", "Step", "Median (ms)", "Slowest (ms)")
    for name, measured in times.items():
        row(name, statistics.median(measured), max(measured))
    row("first index, once", first, first)


def _read(document, path):
    if path != document.path:
        raise FileNotFoundError(path)
    return document.source.text


if __name__ == "__main__":
    main()
