// The picture as an SVG file that stands alone, with its legend and what it leaves out.

import { svg } from "./dom";
import { SAMPLE } from "./legend";
import type { Picture } from "./picture";

const PAINT = ["fill", "fill-opacity", "opacity", "stroke", "stroke-opacity", "stroke-width"];
const STROKE = ["stroke-dasharray", "stroke-linecap", "stroke-linejoin"];
const FONT = ["font-family", "font-size", "font-style", "font-weight", "text-anchor"];
const ROW = 20;
const INDENT = 18;
// Characters that XML cannot hold, although a quoted atom can.
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export function exported(picture: Picture, legend: Element, notes: string[]): string {
  const { color, backgroundColor, fontFamily } = getComputedStyle(document.body);
  const text = (words: string, x: number) =>
    svg("text", { x, y: 13, fill: color, "font-family": fontFamily, "font-size": 11 }, words);
  const rows = [
    ...[...legend.children].map((entry) => [
      ...[...entry.querySelectorAll("svg > g")].map(frozen),
      text(entry.textContent, SAMPLE.width + 8),
    ]),
    ...notes.map((note) => [text(note, 0)]),
  ].map((parts, row) =>
    svg("g", { transform: `translate(${INDENT},${picture.size.height + row * ROW})` }, ...parts),
  );
  const width = Math.max(picture.size.width, 240, ...notes.map((n) => 2 * INDENT + 6.5 * n.length));
  const height = picture.size.height + (rows.length + 0.5) * ROW;
  const file = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svg("rect", { width, height, fill: backgroundColor }),
    ...[...picture.canvas.children].map(frozen),
    ...rows,
  );
  for (const interactive of file.querySelectorAll(".target")) interactive.remove();
  return new XMLSerializer().serializeToString(file).replace(NOT_XML, "\ufffd");
}

/** A copy that carries the theme's present colours as attributes. */
function frozen(original: Element): Element {
  const copy = original.cloneNode(true) as Element;
  const copies = [copy, ...copy.querySelectorAll("*")];
  for (const [index, element] of [original, ...original.querySelectorAll("*")].entries()) {
    if (element instanceof SVGTitleElement) continue;
    const style = getComputedStyle(element);
    for (const name of [...PAINT, ...(element instanceof SVGTextContentElement ? FONT : STROKE)]) {
      copies[index]?.setAttribute(name, style.getPropertyValue(name));
    }
  }
  return copy;
}
