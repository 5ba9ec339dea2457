// What the lines mean: the three main statuses, and whatever else this graph has.

import { arrow, glyph, halo, STATUS_WORDS } from "./arrows";
import { html, svg } from "./dom";
import type { EdgeStatus, Graph, NodeKind } from "./messages";

export const SAMPLE = { width: 38, height: 18 };

const LINE = [0, SAMPLE.width].map((x) => ({ x, y: SAMPLE.height / 2 }));
const MEANINGS: Record<EdgeStatus, string> = {
  forced: "Every program with the same distribution has this direction.",
  inconclusive: "It is forced, but the observations do not decide it.",
  contradicted: "The observations reverse it, or show no such effect.",
  reversible: "The other direction is not ruled out.",
  blocked: "A fault prevents a verdict. Click the edge for the reason.",
  given: "It defines a derived node, or touches a hidden one, and gets no verdict of its own.",
};
const ROBUST = "It is forced even if there are causes that nobody measured.";
const ALWAYS: EdgeStatus[] = ["forced", "reversible", "blocked"];
const KINDS: [NodeKind, string][] = [
  ["derived", "A definition: its causes fix it, and edges pass through it."],
  ["hidden", "Nobody observed it."],
];

export function legendOf(graph: Graph): HTMLElement[] {
  const marks = new Map(graph.edges.flatMap((edge) => edge.marks).map((m) => [m.label, m]));
  const middle = { x: SAMPLE.width / 2, y: SAMPLE.height / 2 };
  const statuses = new Set([...ALWAYS, ...graph.edges.map((edge) => edge.status)]);
  const outline = { class: "frame", x: 4, y: 2, width: SAMPLE.width - 8, height: 14, rx: 7 };
  return [
    ...[...statuses].map((status) =>
      entry(STATUS_WORDS[status], MEANINGS[status], status, arrow(status, LINE)),
    ),
    ...(graph.edges.some((edge) => edge.isRobust)
      ? [entry("robust", ROBUST, "forced robust", arrow("forced", LINE))]
      : []),
    ...KINDS.filter(([kind]) => graph.nodes.some((node) => node.kind === kind)).map(
      ([kind, meaning]) => entry(kind, meaning, kind, [svg("rect", outline)]),
    ),
    ...[...marks].map(([label, mark]) =>
      entry(label, "", "", [halo(mark, LINE), glyph(mark, middle)]),
    ),
  ];
}

function entry(label: string, title: string, className: string, parts: SVGElement[]): HTMLElement {
  const sample = svg(
    "svg",
    { ...SAMPLE, "aria-hidden": "true" },
    svg("g", { class: className }, ...parts),
  );
  return html("li", { title }, sample, label);
}
