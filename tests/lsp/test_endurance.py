"""A long session leaves nothing behind, in memory or in the results."""

import random
import subprocess

from lsp.editor import FACTS, RULES, Editor

EDITS = 5000
WARM_UP = 1500
SLOW_START = 100
# Above the noise of the allocator. Keeping a kilobyte for each edit would exceed it.
MOST_GROWTH_KILOBYTES = 2500
CLAUSES = (
    "0.4::rich{}(C) :- grows(C), \\+corrupt(C).",
    "0.{}::corrupt(C) :- live(C).",
    "query(x{}).",
)


class Typist:
    """Keeps the program the same size. Comments and facts are ever new.

    Clauses recur, so that the bounded caches of statements and shapes fill during the warm-up.
    """

    def __init__(self, editor):
        self.lines = [*(RULES + FACTS).splitlines(), "query(live(C)).", "% notes", "", ""]
        self.tab = editor.open(self.text)
        self._edits = self._endless_edits(random.Random(0))

    @property
    def text(self):
        return "\n".join(self.lines)

    async def edit(self, count, between_waits=50):
        for number in range(1, count + 1):
            line, text = next(self._edits)
            self.tab.edit((line, 0), (line, len(self.lines[line])), text)
            self.lines[line] = text
            if number % between_waits == 0:
                await self.tab.completions(line, 3)
                await self.tab.answers()

    def _endless_edits(self, draw):
        comment, fact, clause = range(len(self.lines) - 3, len(self.lines))
        while True:
            number, rule = draw.randrange(1, 10**6), draw.randrange(5)
            yield comment, f"% note {number}"
            yield rule, f"0.{number % 9 + 1}::{self.lines[rule].partition('::')[2]}"
            yield fact, draw.choice([f"country(d{number}).", "prod(c3,p).", f"f{number}(a)."])
            text = draw.choice(CLAUSES).format(number % 9 + 1)
            for end in sorted(draw.sample(range(len(text)), draw.randrange(4))):
                yield clause, text[:end]
            yield clause, text


async def results(tab):
    await tab.answers()
    faults = sorted((repr(d.range), d.code, d.message) for d in tab.diagnostics)
    graph = (await tab.ask("graph")).answer
    edges = [(edge.cause, edge.effect, edge.status) for edge in graph.edges]
    hovers = [await tab.hover(line, 7) for line in range(11)]
    return await tab.verdict(), faults, await tab.labels(), await tab.titles(), edges, hovers


def kilobytes(editor):
    """By process, so that a worker which was replaced cannot pass for one that stayed small."""
    return {
        pid: int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)]))
        for pid in (editor.process.pid, editor.worker())
    }


async def test_after_5000_edits_memory_is_flat_and_results_are_those_of_a_fresh_start(editor):
    typist = Typist(editor)
    # Every kind of text is analysed early on, so that no library is first imported later.
    await typist.edit(SLOW_START, between_waits=1)
    await typist.edit(WARM_UP - SLOW_START)
    before = kilobytes(editor)
    await typist.edit(EDITS - WARM_UP)
    after = kilobytes(editor)
    assert after.keys() == before.keys()
    growth = [after[pid] - before[pid] for pid in before]
    assert max(growth) < MOST_GROWTH_KILOBYTES

    edited = await results(typist.tab)
    typist.tab.close()
    fresh = Editor(editor.folder)
    await fresh.start("utf-16")
    try:
        assert await results(fresh.open(typist.text)) == edited
    finally:
        await fresh.stop()
