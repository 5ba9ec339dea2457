"""What the methods of a model return. A notebook shows each as a table or a picture."""

from typing import TYPE_CHECKING, Any, NamedTuple

from causelog.analysis.questions import structure
from causelog.analysis.questions.answers import Answer
from causelog.api.notebook import table
from causelog.explain import report

if TYPE_CHECKING:
    from causelog.fitting.comparison.results import Stage
    from causelog.fitting.effects import EffectEstimate
    from causelog.formats.edge_lists import JudgedGraph

type Range = tuple[float, float]


class Report(report.Report):
    """The verdict, the status of each clause, and the diagnostics."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        groups = report.by_variable(clause for clause in self.clauses if clause.has_causes)
        claims = (
            (own.variable, len(rest) + 1, own.status, own.evidence, own.explanation.headline)
            for own, *rest in groups
        )
        faults = [(own.severity, own.code, own.message) for own in self.diagnostics]
        header = "variable", "clauses", "status", "evidence", "why"
        verdicts = table(f"{self.verdict}. {self.explanation.headline}", header, claims)
        return verdicts + table("", ("severity", "code", "message"), faults) * bool(faults)


class Edge(NamedTuple):
    """An edge of the causal graph, between variables by name."""

    cause: str
    effect: str
    forced: bool


class _NodesAndEdges(NamedTuple):
    nodes: list[str]
    edges: list[Edge]


class Graph(_NodesAndEdges):
    """The causal graph of the observed variables."""

    details: JudgedGraph
    """With all that `causelog graph` says of each edge, and the hidden common causes."""

    def _repr_svg_(self) -> str | None:
        from causelog.formats.svg import picture

        return picture(self.details)

    def _repr_html_(self) -> str | None:
        """Only for a graph that is too large to draw."""
        rows = ((edge.cause, edge.effect, edge.status) for edge in self.details.edges)
        return None if self._repr_svg_() else table("", ("cause", "effect", "status"), rows)


class Answers(list[Answer]):
    """The answers to some queries."""

    def _repr_html_(self) -> str:
        rows = ((own.question, own.probability, own.interval, own.trust) for own in self)
        return table("", ("question", "probability", "95% interval", "trust"), rows)


class Marginals(dict[str, dict[str, float]]):
    """For each variable, the probability of each of its values."""

    def _repr_html_(self) -> str:
        rows = ((name, *pair) for name, values in self.items() for pair in values.items())
        return table("", ("variable", "value", "probability"), rows)


class Samples(dict[str, Any]):
    """For each variable, a NumPy array with its value in each run."""

    def _repr_html_(self) -> str:
        return table("", list(self), zip(*self.values(), strict=True))


class Independence(structure.Independence):
    """Whether the graph separates two variables, and a connecting path if it does not."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return table("", ("independent", "path"), [(self.independent, " ".join(self.path))])


class Adjustment(structure.Adjustment):
    """The sets of variables that close every back door."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        rows = ((", ".join(own) or "nothing", self.trust) for own in self.sets)
        return table(" ".join(doubt.reason for doubt in self.doubts), ("adjust for", "trust"), rows)


class Rival(NamedTuple):
    """A program with the same distribution, in which `effect` causes `cause`."""

    text: str
    cause: str
    effect: str
    prediction: str
    """An intervention on which the two programs disagree."""
    advice: tuple[str, ...]
    """What would settle the clause."""

    def _repr_html_(self) -> str:
        caption = " ".join([self.prediction, *self.advice])
        return table(caption, ["rival program"], zip(self.text.splitlines()))


class Effect(NamedTuple):
    """What setting a cause does to the probability of an effect."""

    difference: float
    ratio: float | None
    trust: str
    identification: str
    """`adjustment`, `front-door`, `formula` or `none`."""
    rival_range: Range | None
    """Of the difference."""
    estimate: EffectEstimate | None
    """From the observations alone."""
    explanation: tuple[str, ...]

    def _repr_html_(self) -> str:
        rows: list[tuple[object, ...]] = [("program", self.difference, None, self.ratio, None)]
        if own := self.estimate:
            intervals = own.difference_interval, own.ratio_interval
            rows.append(("observations", own.difference, intervals[0], own.ratio, intervals[1]))
        header = "from", "risk difference", "95% interval", "risk ratio", "95% interval"
        return table(f"{self.trust}. {' '.join(self.explanation)}", header, rows)


class Weight(NamedTuple):
    """One fitted weight."""

    line: int
    head: str
    written: float | None
    value: float
    standard_error: float | None
    determination: str
    """`estimated`, `at-bound`, `not-identified`, `no-data` or `not-assessed`."""


class Fit(NamedTuple):
    """The weights of greatest likelihood."""

    text: str
    """The main file with them in place."""
    weights: tuple[Weight, ...]
    log_likelihood: float
    summary: tuple[str, ...]

    def _repr_html_(self) -> str:
        header = [field.replace("_", " ") for field in Weight._fields]
        return table(" ".join(self.summary), header, self.weights)


class Comparison(NamedTuple):
    """A program beside the graphs that were learned from its samples."""

    graphs: tuple[tuple[tuple[str, str], ...], ...]
    """The edges of each. The closest after the intervention is first."""
    before: Stage
    after: Stage
    conclusion: str
    notes: tuple[str, ...]

    def _repr_html_(self) -> str:
        stages = ("before", self.before), ("after", self.after)
        rows = (
            (when, own.variable, own.distances[0], own.noise)
            for when, stage in stages
            for own in stage.fits
        )
        return table(self.conclusion, ("intervention", "variable", "distance", "noise"), rows)
