// Places the nodes and edges. dagre does the linked ones, and the rest go in rows below them.

import { Graph as DagreGraph, layout as dagreLayout, type Point } from "@dagrejs/dagre";
import { labelSize } from "./arrows";
import type { Graph, GraphEdge, GraphNode } from "./messages";

type Direction = "TB" | "LR";

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are its centre. */
export type Box = Point & Size & { node: GraphNode };

export interface Route {
  edge: GraphEdge;
  points: Point[];
  middle: Point;
}

export interface Layout extends Size {
  boxes: Box[];
  routes: Route[];
}

const MARGIN = 18;
const GAP = 16;
const STUB = 20;
const SELF_LOOP = 44;

/** From top to bottom, unless from left to right fits the room much better. */
export function layOut(graph: Graph, sizeOf: (node: GraphNode) => Size, room: Size): Layout {
  const linked = new Set(graph.edges.flatMap(({ cause, effect }) => [cause, effect]));
  const boxes = graph.nodes.map((node) => ({ node, x: 0, y: 0, ...sizeOf(node) }));
  const [inner, lone] = [true, false].map((is) =>
    boxes.filter((b) => linked.has(b.node.name) === is),
  );
  const fit = ({ width, height }: Size) => Math.min(1, room.width / width, room.height / height);
  const towards = (direction: Direction) =>
    withRows(layered(inner ?? [], graph.edges, direction), lone ?? [], room.width);

  const downwards = towards("TB");
  if (fit(downwards) > 0.8) return downwards;
  const sideways = towards("LR");
  return fit(sideways) > 1.2 * fit(downwards) ? sideways : downwards;
}

function layered(boxes: Box[], edges: GraphEdge[], rankdir: Direction): Layout {
  if (!boxes.length) return { boxes, routes: [], width: 0, height: MARGIN };
  const dagre = new DagreGraph();
  const spacing = { nodesep: GAP, edgesep: 12, ranksep: rankdir === "TB" ? 50 : 84 };
  dagre.setGraph({ rankdir, ...spacing, marginx: MARGIN, marginy: MARGIN });
  // dagre keys plain objects by name, so it gets numbers and never a program's text.
  const ids = new Map(boxes.map(({ node }, index) => [node.name, `n${index}`]));
  const id = (name: string) => ids.get(name) ?? "";
  const looping = new Set(edges.filter((e) => e.cause === e.effect).map((e) => e.cause));
  // dagre breaks ties against the order that it is given.
  for (const { node, width, height } of [...boxes].reverse()) {
    const room = looping.has(node.name) ? 4 * SELF_LOOP : 0;
    dagre.setNode(id(node.name), { width: width + room, height });
  }
  for (const edge of edges.filter((e) => e.cause !== e.effect).reverse()) {
    dagre.setEdge(id(edge.cause), id(edge.effect), { ...labelSize(edge), labelpos: "c" });
  }
  dagreLayout(dagre);

  const placed = new Map<string, Box>();
  for (const box of boxes) {
    const { x, y } = dagre.node(id(box.node.name));
    placed.set(box.node.name, { ...box, x, y });
  }
  const routes = edges.map((edge) => {
    const [from, to] = [edge.cause, edge.effect].map((name) => placed.get(name)) as [Box, Box];
    if (from === to) return selfLoop(edge, from);
    const { x, y, points } = dagre.edge(id(edge.cause), id(edge.effect));
    const bends: Point[] = points.slice(1, -1);
    const start = port(from, bends[0] ?? to, rankdir);
    const end = port(to, bends.at(-1) ?? from, rankdir).reverse();
    // An edge between neighbouring ranks needs its one bend only to pass through its label.
    const isDirect = bends.length === 1 && !edge.marks.length;
    const line = [...start, ...(isDirect ? [] : bends), ...end];
    return { edge, points: line, middle: isDirect ? between(line) : { x, y } };
  });
  const { width, height } = dagre.graph();
  return { boxes: [...placed.values()], routes, width, height };
}

/** Edges leave a box straight, from the side that faces their rank, spread by where they go. */
function port(box: Box, towards: Point, rankdir: Direction): Point[] {
  const [dx, dy] = [towards.x - box.x, towards.y - box.y];
  const spread = (distance: number, side: number) => 0.4 * side * Math.tanh(distance / 160);
  return [0, STUB].map((out) =>
    rankdir === "TB"
      ? { x: box.x + spread(dx, box.width), y: box.y + Math.sign(dy) * (box.height / 2 + out) }
      : { x: box.x + Math.sign(dx) * (box.width / 2 + out), y: box.y + spread(dy, box.height) },
  );
}

function between(points: Point[]): Point {
  const mean = (axis: "x" | "y") => points.reduce((sum, p) => sum + p[axis], 0) / points.length;
  return { x: mean("x"), y: mean("y") };
}

function selfLoop(edge: GraphEdge, box: Box): Route {
  const at = (dx: number, dy: number) => ({ x: box.x + box.width / 2 + dx, y: box.y + dy });
  const points = [at(0, -9), at(SELF_LOOP, -24), at(SELF_LOOP, 24), at(0, 9)];
  return { edge, points, middle: at(SELF_LOOP, 0) };
}

function withRows(above: Layout, lone: Box[], room: number): Layout {
  const rows: Box[][] = [];
  const widthOf = (row: Box[]) => row.reduce((sum, box) => sum + box.width + GAP, -GAP);
  for (const box of lone) {
    const row = rows.at(-1);
    if (row && widthOf([...row, box]) + 2 * MARGIN <= Math.max(above.width, room)) row.push(box);
    else rows.push([box]);
  }
  const width = Math.max(above.width, ...rows.map((row) => widthOf(row) + 2 * MARGIN), 1);
  const centred = <P extends Point>(p: P) => ({ ...p, x: p.x + (width - above.width) / 2 });
  const boxes = above.boxes.map(centred);
  let height = above.height;
  for (const row of rows) {
    let left = (width - widthOf(row)) / 2;
    for (const box of row) {
      boxes.push({ ...box, x: left + box.width / 2, y: height + box.height / 2 });
      left += box.width + GAP;
    }
    height += Math.max(...row.map((box) => box.height)) + GAP;
  }
  const routes = above.routes.map(({ edge, points, middle }) => ({
    edge,
    points: points.map(centred),
    middle: centred(middle),
  }));
  return { boxes, routes, width, height };
}
