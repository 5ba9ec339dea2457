// Draws nodes: a name, and below it a probability, what was chosen, or a row for each value.

import { svg } from "./dom";
import type { Box, Size } from "./layout";
import type { Chance, GraphNode } from "./messages";
import type { Choice } from "./scenario";

const HEIGHT = 40;
const NARROWEST = 124;
const LONGEST_NAME = 36;
const ROW = 16;
const MOST_ROWS = 16;
const PADDING = 9;
const BAR = 44;
const FIGURE = 58;
const TRUST_WORDS: Record<string, string> = { verified: "✓ verified", unverified: "unverified" };

const ruler = document.createElement("canvas").getContext("2d");

export function sizeOf({ name, values }: GraphNode): Size {
  const rows = rowLabels(values);
  const widest = Math.max(0, ...rows.map((label) => widthOf(label) + BAR + FIGURE));
  return {
    width: Math.max(NARROWEST, Math.max(widthOf(abridged(name)), widest) + 2 * PADDING + 6),
    height: HEIGHT + ROW * rows.length,
  };
}

export class NodeBox {
  readonly element: SVGGElement;
  private readonly figure = svg("tspan", { class: "figure" });
  private readonly trust = svg("tspan", { class: "trust", dx: 5 });
  private readonly bar: SVGRectElement;
  private readonly rows: ValueRow[];

  constructor(readonly box: Box) {
    const { node, x, y, width, height } = box;
    const [top, bottom] = [-height / 2, height / 2];
    const frame = { x: -width / 2, y: top, width, height, rx: node.kind === "observed" ? 7 : 18 };
    this.bar = svg("rect", { class: "bar", x: 12 - width / 2, y: bottom - 4, height: 2, rx: 1 });
    this.rows = rowLabels(node.values).map(
      (label, index) => new ValueRow(label, index, width, top + 22 + ROW * index),
    );
    this.element = svg(
      "g",
      { class: `node ${node.kind}`, role: "button", tabindex: -1 },
      svg("title", {}, node.kind === "observed" ? node.name : `${node.name} (${node.kind})`),
      svg("rect", { class: "frame", ...frame }),
      this.bar,
      svg("text", { class: "name", y: top + 16 }, abridged(node.name)),
      ...this.rows.map((row) => row.element),
      svg("text", { class: "caption", y: bottom - 9 }, this.figure, this.trust),
    );
    this.element.setAttribute("transform", `translate(${x},${y})`);
    if (node.undrawn) this.element.append(badge(node.undrawn, width / 2 - 6, top));
  }

  showCount(): void {
    const { size } = this.box.node;
    this.caption(`${size.toLocaleString("en")} ${size === 1 ? "node" : "nodes"}`);
  }

  /** With a chance for each of the node's atoms, or none. */
  show(chances: Chance[], choice?: Choice): void {
    const { atoms, values } = this.box.node;
    const chosen = choice ? atoms.indexOf(choice.atom) : -1;
    for (const row of this.rows) row.show(chances[row.index], row.index === chosen);
    if (choice) {
      const value = values[chosen];
      const state = value ? `${choice.value ? "" : "not "}${abridged(value)}` : choice.value;
      this.caption(`${choice.mode === "do" ? "set to" : "observed"} ${state}`, choice.mode);
    } else {
      const trust = chances.find((c) => c.trust !== "verified")?.trust ?? chances[0]?.trust;
      const only = values.length ? undefined : chances[0];
      this.caption(only?.figure ?? "", trust, only?.probability);
    }
  }

  private caption(text: string, state = "", share = 0): void {
    this.figure.textContent = text;
    this.trust.textContent = TRUST_WORDS[state] ?? "";
    this.element.dataset.state = state;
    const parts = [this.box.node.name, ...this.rows.map((row) => row.words), text];
    this.element.ariaLabel = [...parts, this.trust.textContent].filter(Boolean).join(" ");
    this.bar.setAttribute("width", `${share * (this.box.width - 24)}`);
  }
}

/** One value of a variable, with its bar. The row past the last value only counts the rest. */
class ValueRow {
  readonly element: SVGGElement;
  private readonly figure: SVGTextElement;
  private readonly bar: SVGRectElement;

  constructor(
    private readonly label: string,
    readonly index: number,
    width: number,
    y: number,
  ) {
    const [left, right] = [PADDING - width / 2, width / 2 - PADDING];
    const track = { x: right - FIGURE - BAR + 8, y: y + 5, height: 6, rx: 2 };
    this.figure = svg("text", { class: "share", x: right, y: y + 12 });
    this.bar = svg("rect", { class: "bar", ...track, width: 0 });
    this.element = svg("g", {}, svg("text", { class: "label", x: left, y: y + 12 }, label));
    if (index === MOST_ROWS) return;
    this.element.classList.add("value");
    this.element.dataset.value = `${index}`;
    const area = { x: left - 4, y, width: right - left + 8, height: ROW, rx: 3 };
    this.element.prepend(svg("rect", { class: "row", ...area }));
    this.element.append(
      svg("rect", { class: "track", ...track, width: BAR }),
      this.bar,
      this.figure,
    );
  }

  get words(): string {
    return `${this.label} ${this.figure.textContent}`.trim();
  }

  show(chance: Chance | undefined, isChosen: boolean): void {
    this.element.classList.toggle("chosen", isChosen);
    // A sampled figure's interval has no room here, and is given below the graph.
    this.figure.textContent = chance?.figure.replace(/^(.*) ±.*/, "≈$1") ?? "";
    this.bar.setAttribute("width", `${BAR * (chance?.probability ?? 0)}`);
  }
}

function rowLabels(values: string[]): string[] {
  const rest = values.length - MOST_ROWS;
  return [...values.slice(0, MOST_ROWS).map(abridged), ...(rest > 0 ? [`${rest} more`] : [])];
}

function widthOf(text: string): number {
  if (!ruler) return 0;
  ruler.font = `12px ${getComputedStyle(document.body).getPropertyValue("--code-font")}`;
  return ruler.measureText(text).width;
}

function badge(undrawn: number, x: number, y: number): SVGElement {
  const text = `+${undrawn.toLocaleString("en")}`;
  const width = 10 + 6 * text.length;
  return svg(
    "g",
    { class: "more", transform: `translate(${x - width / 2 + 10},${y})` },
    svg(
      "title",
      {},
      "Edges that are not shown. Click for their nodes, and again for further ones.",
    ),
    svg("rect", { x: -width / 2, y: -7, width, height: 14, rx: 7 }),
    svg("text", { y: 3.5 }, text),
  );
}

function abridged(name: string): string {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}
