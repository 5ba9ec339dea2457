// Draws nodes: a name, and below it a probability or what the user chose.

import { svg } from "./dom";
import type { Box, Size } from "./layout";
import type { Chance, GraphNode } from "./messages";
import type { Choice } from "./scenario";

const HEIGHT = 40;
const NARROWEST = 124;
const LONGEST_NAME = 36;
const TRUST_WORDS: Record<string, string> = { verified: "✓ verified", unverified: "unverified" };

const ruler = document.createElement("canvas").getContext("2d");

export function sizeOf(node: GraphNode): Size {
  const family = getComputedStyle(document.body).getPropertyValue("--code-font");
  if (ruler) ruler.font = `12px ${family}`;
  const name = ruler?.measureText(abridged(node.name)).width ?? 0;
  return { width: Math.max(NARROWEST, name + 24, 48 * node.atoms.length), height: HEIGHT };
}

export class NodeBox {
  readonly element: SVGGElement;
  private readonly figure = svg("tspan", { class: "figure" });
  private readonly trust = svg("tspan", { class: "trust", dx: 5 });
  private readonly bar: SVGRectElement;

  constructor(readonly box: Box) {
    const { node, x, y, width, height } = box;
    const frame = { x: -width / 2, y: -height / 2, width, height, rx: 7 };
    this.bar = svg("rect", { class: "bar", x: 8 - width / 2, y: height / 2 - 4, height: 2, rx: 1 });
    this.element = svg(
      "g",
      { class: "node", role: "button", tabindex: -1, transform: `translate(${x},${y})` },
      svg("title", {}, node.name),
      svg("rect", { class: "frame", ...frame }),
      this.bar,
      svg("text", { class: "name", y: -4 }, abridged(node.name)),
      svg("text", { class: "caption", y: 11 }, this.figure, this.trust),
    );
    if (node.hidden) this.element.append(badge(node.hidden, width / 2 - 6, -height / 2));
  }

  showCount(): void {
    const { size } = this.box.node;
    this.caption(`${size.toLocaleString("en")} ${size === 1 ? "node" : "nodes"}`);
  }

  showChoice({ mode, atom, value }: Choice): void {
    const state = this.box.node.atoms.length > 1 ? abridged(atom) : `${value}`;
    this.caption(`${mode === "do" ? "set to" : "observed"} ${state}`, mode);
  }

  /** One for each of the node's atoms, or none. */
  showChances(chances: Chance[]): void {
    const trust = chances.find((c) => c.trust !== "verified")?.trust ?? chances[0]?.trust;
    const share = chances.length === 1 ? chances[0]?.probability : 0;
    this.caption(chances.map((chance) => chance.figure).join(" / "), trust, share);
  }

  private caption(text: string, state = "", share = 0): void {
    this.figure.textContent = text;
    this.trust.textContent = TRUST_WORDS[state] ?? "";
    this.element.dataset.state = state;
    this.element.ariaLabel = `${this.box.node.name} ${text} ${this.trust.textContent}`.trim();
    this.bar.setAttribute("width", `${share * (this.box.width - 16)}`);
  }
}

function badge(hidden: number, x: number, y: number): SVGElement {
  const text = `+${hidden.toLocaleString("en")}`;
  const width = 10 + 6 * text.length;
  return svg(
    "g",
    { class: "more", transform: `translate(${x - width / 2 + 10},${y})` },
    svg("title", {}, "Edges that are not shown. Click to look around this node."),
    svg("rect", { x: -width / 2, y: -7, width, height: 14, rx: 7 }),
    svg("text", { y: 3.5 }, text),
  );
}

function abridged(name: string): string {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}
