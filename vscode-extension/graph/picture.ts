// The drawn graph, in a frame that scrolls and zooms.

import { drawEdge } from "./arrows";
import { NodeBox, sizeOf } from "./boxes";
import { html, svg } from "./dom";
import { layOut, type Size } from "./layout";
import type { Graph, GraphEdge, GraphNode } from "./messages";
import { Panning } from "./panning";

export interface Clicks {
  /** With the number of the value that was clicked, if one was. */
  node(node: GraphNode, value?: number): void;
  more(node: GraphNode): void;
  edge(edge: GraphEdge): void;
}

// Below this, names are too small to read, and scrolling is better.
const SMALLEST_FIT = 0.7;
const LARGEST_FIT = 1.15;

export class Picture {
  readonly canvas = svg("svg", { role: "group", "aria-label": "Causal graph" });
  readonly element = html("main", { tabindex: -1 }, this.canvas);
  nodes = new Map<string, NodeBox>();
  edges = new Map<GraphEdge, SVGGElement>();
  size: Size = { width: 1, height: 1 };
  private zoom = 1;
  private readonly panning = new Panning(this.element, this.canvas);

  constructor(private readonly clicks: Clicks) {
    new ResizeObserver(() => this.resize()).observe(this.element, { box: "border-box" });
    this.element.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 400));
    });
  }

  draw(graph: Graph): void {
    const hadFocus = this.canvas.contains(document.activeElement);
    const { boxes, routes, ...size } = layOut(graph, sizeOf, this.room);
    this.size = size;
    this.nodes = new Map(boxes.map((box) => [box.node.name, new NodeBox(box)]));
    this.edges = new Map(routes.map((route) => [route.edge, drawEdge(route)]));
    for (const [edge, element] of this.edges) element.onclick = () => this.clicks.edge(edge);
    for (const { box, element } of this.nodes.values()) {
      element.onclick = ({ target }) => {
        const value = (target as Element).closest<SVGElement>(".value")?.dataset.value;
        if ((target as Element).closest(".more")) this.clicks.more(box.node);
        else this.clicks.node(box.node, value === undefined ? undefined : Number(value));
      };
    }
    const nodes = [...this.nodes.values()].map((node) => node.element);
    this.canvas.replaceChildren(...this.edges.values(), ...nodes);
    this.canvas.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
    this.resize();
    // Tab enters the graph once, and the arrow keys move within it.
    nodes[0]?.setAttribute("tabindex", "0");
    if (hadFocus && document.hasFocus()) nodes[0]?.focus({ preventScroll: true });
  }

  clear(): void {
    this.nodes.clear();
    this.edges.clear();
    this.canvas.replaceChildren();
  }

  /** For another program. */
  resetZoom(): void {
    this.zoom = 1;
    this.panning.reset();
    this.element.scrollTo(0, 0);
  }

  /** Marks the node until the picture is drawn again. */
  goTo(name: string): void {
    this.panning.reset();
    const element = this.nodes.get(name)?.element;
    element?.classList.add("found");
    element?.scrollIntoView({ block: "center", inline: "center" });
    element?.focus({ preventScroll: true });
  }

  markEdges(className: string, applies: (edge: GraphEdge) => boolean): void {
    for (const [edge, element] of this.edges) element.classList.toggle(className, applies(edge));
  }

  /** Without a factor, it makes the whole picture fit. */
  zoomBy(factor = Math.min(1, this.fit / SMALLEST_FIT) / this.zoom): void {
    this.zoom = Math.min(4, Math.max(0.1, this.zoom * factor));
    this.panning.reset();
    this.resize();
  }

  private get room(): Size {
    return { width: this.element.offsetWidth - 2, height: this.element.offsetHeight - 2 };
  }

  private get fit(): number {
    const { room, size } = this;
    return Math.min(LARGEST_FIT, room.width / size.width, room.height / size.height);
  }

  private resize(): void {
    const { fit, size } = this;
    const scale = this.zoom * Math.max(SMALLEST_FIT, fit);
    this.canvas.setAttribute("width", `${size.width * scale}`);
    this.canvas.setAttribute("height", `${size.height * scale}`);
  }
}
