// Draws edges. Each status has a line and a head of its own, and each mark a glyph.

import type { Point } from "@dagrejs/dagre";
import { svg } from "./dom";
import type { Route, Size } from "./layout";
import type { EdgeStatus, GraphEdge, Mark } from "./messages";

export const STATUS_WORDS: Record<EdgeStatus, string> = {
  forced: "forced",
  inconclusive: "inconclusive",
  reversible: "reversible",
  contradicted: "contradicted",
  blocked: "no verdict",
  given: "taken as given",
};

const HEAD = 9;
const GLYPH = 18;
const TONES = 5;
const TRIANGLE = "M0,-4.5 L4.5,3.5 L-4.5,3.5 Z";
const LOOP = "M3.6,-2 A4,4 0 1 0 3.8,1.4 M4,-5 L3.8,-1.8 L0.6,-2";

export function drawEdge({ edge, points, middle }: Route): SVGGElement {
  const label = `${edge.cause} → ${edge.effect}: ${describe(edge)}`;
  const group = svg(
    "g",
    {
      class: `edge ${edge.status}${edge.isRobust ? " robust" : ""}`,
      role: "button",
      tabindex: -1,
      "aria-label": label,
    },
    svg("title", {}, label),
    svg("path", { class: "target", d: curve(points) }),
    ...edge.marks.slice(0, 1).map((mark) => halo(mark, points)),
    ...arrow(edge.status, points),
    ...edge.marks.map((mark, index) =>
      glyph(mark, { x: middle.x + GLYPH * (index - (edge.marks.length - 1) / 2), y: middle.y }),
    ),
  );
  const x = middle.x + (GLYPH * (edge.marks.length + 1)) / 2;
  if (count(edge)) group.append(svg("text", { class: "count", x, y: middle.y + 4 }, count(edge)));
  return group;
}

/** The room that the glyphs and the count need around the edge's middle. */
export function labelSize(edge: GraphEdge): Size {
  const width = GLYPH * edge.marks.length + 14 * count(edge).length;
  return { width: width + 1, height: edge.marks.length ? GLYPH : 1 };
}

function count({ status, size, forced }: GraphEdge): string {
  const numbers = size < 2 ? [] : !isTallied(status) ? [size] : [forced, size];
  return numbers.map((n) => n.toLocaleString("en")).join("/");
}

/** For the other statuses, the number of forced edges would mislead. */
function isTallied(status: EdgeStatus): boolean {
  return status === "forced" || status === "reversible";
}

export function describe({ status, size, forced, isRobust, marks }: GraphEdge): string {
  const isCounted = size > 1 && isTallied(status);
  const [some, all] = [forced, size].map((n) => n.toLocaleString("en"));
  const state = isCounted ? `${some} of ${all} edges forced` : STATUS_WORDS[status];
  return [state, ...(isRobust ? ["robust"] : []), ...marks.map((mark) => mark.label)].join(", ");
}

export function arrow(status: EdgeStatus, points: Point[]): SVGElement[] {
  const isTwoWay = status === "reversible";
  const backwards = [...points].reverse();
  const line = shortened(isTwoWay ? shortened(backwards).reverse() : points);
  return [
    svg("path", { class: "line", d: curve(line) }),
    head(points, status === "inconclusive" ? "head hollow" : "head"),
    ...(status === "contradicted" ? [cross(backwards)] : []),
    ...(isTwoWay ? [head(backwards, "head hollow")] : []),
  ];
}

export function halo(mark: Mark, points: Point[]): SVGElement {
  return svg("path", { class: `halo tone-${mark.tone % TONES}`, d: curve(points) });
}

export function glyph(mark: Mark, { x, y }: Point): SVGElement {
  return svg(
    "g",
    { class: `glyph tone-${mark.tone % TONES}`, transform: `translate(${x},${y})` },
    svg("circle", { r: 8 }),
    svg("path", { d: mark.shape === "triangle" ? TRIANGLE : LOOP }),
  );
}

function ending(points: Point[]): [tip: Point, angle: number] {
  const [before, tip] = points.slice(-2) as [Point, Point];
  return [tip, Math.atan2(tip.y - before.y, tip.x - before.x)];
}

function head(points: Point[], className: string): SVGElement {
  const [{ x, y }, angle] = ending(points);
  const transform = `translate(${x},${y}) rotate(${(angle * 180) / Math.PI})`;
  return svg("path", { class: className, d: `M-1,0 L-${HEAD},-3.6 L-${HEAD},3.6 Z`, transform });
}

/** Just after the start of the line. */
function cross(backwards: Point[]): SVGElement {
  const [{ x, y }, angle] = ending(backwards);
  const transform = `translate(${x},${y}) rotate(${(angle * 180) / Math.PI})`;
  return svg("path", { class: "line", d: "M-16,-5 l10,10 m0,-10 l-10,10", transform });
}

/** Stops where the head begins. */
function shortened(points: Point[]): Point[] {
  const [{ x, y }, angle] = ending(points);
  return [...points.slice(0, -1), { x: x - HEAD * Math.cos(angle), y: y - HEAD * Math.sin(angle) }];
}

/** Rounds each bend, from the middle of one segment to the middle of the next. */
function curve(points: Point[]): string {
  const at = ({ x, y }: Point) => `${x.toFixed(1)},${y.toFixed(1)}`;
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${at(point)}`;
    if (!after) return `L${at(point)}`;
    const near = (other: Point) => at({ x: (point.x + other.x) / 2, y: (point.y + other.y) / 2 });
    return `L${near(before)} Q${at(point)} ${near(after)}`;
  });
  return steps.join(" ");
}
