"""Keeps an index of each file that the editor asks about, and finds those that belong together."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping

from causelog.analysis import read_file
from causelog.analysis.disk import programs_under
from causelog.ide.document import Document
from causelog.ide.inputs import Inputs, Stamp
from causelog.ide.language.index import FileIndex
from causelog.ide.language.project import Project
from causelog.paths import identity, is_in_project
from causelog.source import Source

MOST_FOLDERS = 2000
_DISK = Inputs({})


class WorkspaceIndex:
    """The indexes of the open files, and of the closed ones that they lead to."""

    def __init__(
        self, documents: Mapping[str, Document], folders: Callable[[], Iterable[str]]
    ) -> None:
        self._documents, self._folders = documents, folders
        self._open: dict[str, FileIndex] = {}
        self._closed: dict[str, tuple[Stamp, FileIndex]] = {}

    def index(self, document: Document) -> FileIndex:
        known = self._open.get(document.path)
        if not known or known.document is not document:
            still_open = self._documents.get
            self._open = {p: i for p, i in self._open.items() if still_open(p) is i.document}
            self._open[document.path] = FileIndex(document)
        self._open[document.path].refresh()
        return self._open[document.path]

    def project(self, document: Document) -> Project:
        """The document's program, and each open program that reads the document."""
        own = self.index(document)
        roots = (
            other
            for other in self._documents.values()
            if other is document or document.identity in other.reads or not other.stamps
        )
        programs = [p for p in map(self._program, map(self.index, roots)) if own in p]
        # A data file alone knows less about its predicates than the program that reads it.
        programs.sort(key=len, reverse=True)
        reports = [report for program in programs if (report := program[0].document.report)]
        return Project([own, *(file for program in programs for file in program)], reports)

    def widened(self, project: Project, name: str) -> Project:
        """With each program of the workspace, open or not, that shares the name through a file."""
        files = dict.fromkeys(project.files)
        programs = self._open_programs()
        unseen = dict(self._texts_on_disk())
        shared = [file for file in files if _mentions(file, name)]
        # The list grows, and any file on it may be what a further program reads.
        searched = [file.document.path for file in shared]
        for path in searched:
            stem = os.path.basename(path).removesuffix(".pl")
            for other in [other for other, text in unseen.items() if stem in text]:
                del unseen[other]
                if (root := self._file(other)) and root.named_files():
                    programs.append(self._program(root))
                    searched.append(other)
            for program in programs:
                if any(file in program for file in shared):
                    new = [f for f in program if f not in files and _mentions(f, name)]
                    files |= dict.fromkeys(program)
                    shared += new
                    searched += (file.document.path for file in new)
        return Project(files, project.reports)

    def everything(self) -> list[FileIndex]:
        files = [file for program in self._open_programs() for file in program]
        return list(dict.fromkeys([*files, *filter(None, map(self._file, self._paths_on_disk()))]))

    def named_by(self, file: FileIndex, name: str) -> FileIndex | None:
        target = os.path.normpath(os.path.join(os.path.dirname(file.document.path), name))
        allowed = (p for p in (target, target + ".pl") if is_in_project(p, file.document.path))
        return next(filter(None, map(self._file, allowed)), None)

    def _open_programs(self) -> list[list[FileIndex]]:
        return [self._program(self.index(document)) for document in self._documents.values()]

    def _program(self, root: FileIndex) -> list[FileIndex]:
        files = [root]
        for file in files:  # It grows as files name further ones.
            for name in file.named_files():
                if (named := self.named_by(file, name)) and named not in files:
                    files.append(named)
        return files

    def _file(self, path: str) -> FileIndex | None:
        key = identity(path)
        for document in self._documents.values():
            if document.identity == key:
                self._closed.pop(key, None)
                return self.index(document)
        stamp = _DISK.stamp(path)
        known_stamp, index = self._closed.pop(key, (None, None))
        if index is None or stamp != known_stamp:
            try:
                index = FileIndex(Document(Source(path, read_file(path)), 0))
            except OSError, ValueError:
                return None
            index.refresh()
        self._closed[key] = stamp, index
        return index

    def _texts_on_disk(self) -> Iterator[tuple[str, str]]:
        for path in self._paths_on_disk():
            try:
                yield path, read_file(path)
            except OSError:
                continue

    def _paths_on_disk(self) -> Iterator[str]:
        for folder in self._folders():
            yield from programs_under(folder, MOST_FOLDERS)


def _mentions(file: FileIndex, name: str) -> bool:
    aside = (mention.predicate for passage in file.asides for mention in passage.mentions)
    return any(predicate.name == name for predicate in (*file.uses, *aside))
