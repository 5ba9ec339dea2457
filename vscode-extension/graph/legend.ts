// What the lines mean: every status, and the marks that this graph has.

import { arrow, glyph, halo, STATUS_WORDS } from "./arrows";
import { html, svg } from "./dom";
import type { EdgeStatus, Graph } from "./messages";

export const SAMPLE = { width: 38, height: 18 };

const LINE = [0, SAMPLE.width].map((x) => ({ x, y: SAMPLE.height / 2 }));
const MEANINGS: Record<EdgeStatus, string> = {
  forced: "Every program that fits the same observations has this direction.",
  reversible: "The observations are not shown to rule out the other direction.",
  blocked: "A fault prevents a verdict. Click the edge for the reason.",
};

export function legendOf(graph: Graph): HTMLElement[] {
  const marks = new Map(graph.edges.flatMap((edge) => edge.marks).map((m) => [m.label, m]));
  const middle = { x: SAMPLE.width / 2, y: SAMPLE.height / 2 };
  return [
    ...(Object.keys(MEANINGS) as EdgeStatus[]).map((status) =>
      entry(STATUS_WORDS[status], MEANINGS[status], status, arrow(status, LINE)),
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
