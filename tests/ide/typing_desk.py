"""Programs on disk and in buffers, with `§` for the cursor."""

from causelog.analysis import Snapshot
from causelog.ide.document import Document
from causelog.ide.language import navigation, renaming
from causelog.ide.language.completion import complete
from causelog.ide.language.workspace_index import WorkspaceIndex
from causelog.source import Source

RULES = """\
0.3::need(C,P) :- country(C), product(P).
0.6::imp(A,B) :- need(A,P), neg_prod(A,P), prod(B,P).
trades(A) :- imp(A,_).
neg_prod(C,P) :- country(C), product(P), \\+prod(C,P).
"""
FACTS = "country(c1). country('New Zealand'). product(p). prod(c2,q).\n"
TRADE = RULES + FACTS


class Desk:
    def __init__(self, folder, text, name="main.pl", **closed):
        self.folder = folder
        for other, content in closed.items():
            (folder / f"{other}.pl").write_text(content, newline="")
        self.documents = {}
        self.workspace = WorkspaceIndex(self.documents, lambda: [str(folder)])
        self.document = self.open(name, "")
        self.type(text)

    def open(self, name, text):
        path = str(self.folder / name)
        self.documents[path] = Document(Source(path, text), 1)
        return self.documents[path]

    def type(self, text):
        self.offset = text.find("§")
        self.document.change(Source(self.document.path, text.replace("§", "")), 2)
        self.project = self.workspace.project(self.document)
        self.file = self.project.files[0]
        return self

    def analyse(self):
        def read(path):
            if path in self.documents:
                return self.documents[path].source.text
            with open(path) as file:
                return file.read()

        for path, document in self.documents.items():
            document.report = Snapshot(path, read).report
        self.project = self.workspace.project(self.document)
        return self

    def suggestions(self):
        return complete(self.project, self.offset).suggestions

    def labels(self):
        return [suggestion.label for suggestion in self.suggestions()]

    def definitions(self):
        return lines(navigation.definitions(self.workspace, self.project, self.offset))

    def references(self):
        return lines(navigation.references(self.workspace, self.project, self.offset))

    def renamed(self, name):
        """The new text of each file that changes, by its name without `.pl`."""
        places, replacement = renaming.rename(self.workspace, self.project, self.offset, name)
        texts = {}
        for source, span, _ in sorted(places, key=lambda place: place.span, reverse=True):
            text = texts.get(stem(source), source.text)
            texts[stem(source)] = text[: span.start] + replacement + text[span.end :]
        return texts


def stem(source):
    return source.path.rsplit("/", 1)[-1].removesuffix(".pl")


def lines(places):
    return [(stem(source), source.position(span.start).line + 1) for source, span, _ in places]
