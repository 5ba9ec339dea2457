// The pane below the graph, which speaks of the edge or node that the user is on.

import { describe } from "./arrows";
import { button, html, paragraph } from "./dom";
import { ask, forget, tell } from "./host";
import type { Chance, GraphEdge, Paragraph, Place, Viewpoint } from "./messages";

export class Details {
  readonly element = html("section", { class: "details", "aria-live": "polite" });

  say(...paragraphs: (Paragraph | string)[]): void {
    forget("edgeReasons");
    this.element.replaceChildren(...paragraphs.map(paragraph));
  }

  showChances(chances: Chance[]): void {
    this.say(...chances.flatMap((chance) => chance.detail));
  }

  showEdge(edge: GraphEdge, viewpoint: Viewpoint): void {
    const { cause, effect } = edge;
    const title = html(
      "h2",
      {},
      html("code", {}, `${cause} → ${effect}`),
      html("span", { class: edge.status }, describe(edge)),
      ...edge.clauses.map(link),
    );
    const add = (...reasons: (Paragraph | string)[]) => title.after(...reasons.map(paragraph));
    this.element.replaceChildren(title);
    ask("edgeReasons", { ...viewpoint, cause, effect }, (reasons) => add(...reasons), add);
  }
}

function link(place: Place): HTMLElement {
  const file = decodeURIComponent(place.uri.split(/[/:]/).at(-1) ?? "");
  const label = `${file}:${place.range.start.line + 1}`;
  return button(label, "Reveal this clause", () => tell({ kind: "reveal", place }));
}
