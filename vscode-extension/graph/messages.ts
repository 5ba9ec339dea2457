// What the server answers about the graph, and what the extension and the view tell each other.

export interface Position {
  line: number;
  character: number;
}

export interface Place {
  uri: string;
  range: { start: Position; end: Position };
}

export type Paragraph = { text: string; isCode: boolean }[];

export interface Mark {
  shape: string;
  label: string;
  tone: number;
}

export interface GraphNode {
  name: string;
  /** Those of a ground node, or the first one of a predicate. */
  atoms: string[];
  size: number;
  hidden: number;
}

export type EdgeStatus = "forced" | "reversible" | "blocked";

export interface GraphEdge {
  cause: string;
  effect: string;
  status: EdgeStatus;
  size: number;
  forced: number;
  marks: Mark[];
  clauses: Place[];
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  notes: Paragraph[];
  isPartial: boolean;
  examples: string[];
  example: string | null;
}

export interface Chance {
  atom: string;
  probability: number;
  figure: string;
  trust: string;
  detail: Paragraph[];
}

export interface Viewpoint {
  byPredicate: boolean;
  focus?: string;
  example?: string;
}

/** Of a Gaussian mixture, for the program and for the closest graph. */
export type Components = [number, number] | null;

export interface Fit {
  variable: string;
  /** To each learned graph. */
  distances: number[];
  noise: number;
  components: Components;
}

export interface Stage {
  fits: Fit[];
  components: Components;
  /** A PNG in Base64. */
  plot: string;
}

export interface Comparison {
  intervention: string;
  summary: Paragraph[];
  conclusion: Paragraph[];
  /** The edges of each, with the closest graph first. */
  graphs: [string, string][][];
  before: Stage;
  after: Stage;
}

export interface Failure {
  failure: string;
  /** Whether a change of the program ended the request. */
  isOutdated?: boolean;
  /** The shell command that installs the libraries which are missing. */
  install?: string | null;
}

/** For each request `causelog/<topic>`: its parameters beside `uri`, and its answer. */
export interface Topics {
  graph: [Viewpoint, Graph];
  search: [Viewpoint & { text: string }, { names: string[]; total: number }];
  edgeReasons: [Viewpoint & { cause: string; effect: string }, Paragraph[]];
  marginals: [
    { atoms: string[]; given: string[]; do: string[]; example?: string },
    { chances: Chance[]; problems: Paragraph[] },
  ];
  rival: [{ clause: number }, { original: string; text: string; cause: string; effect: string }];
  intervention: [{ loop: number }, string];
  comparison: [{ do: string }, Comparison];
}

export type Topic = keyof Topics;
export type Reply<Answer> = { revision: number; answer: Answer } | Failure;

export interface Program {
  uri?: string;
  /** Missing until the server has seen the present text. */
  revision?: number;
  problem?: string;
}

export type ToView =
  | { kind: "program"; program: Program }
  | { kind: "cursor"; uri: string; position: Position }
  | { kind: "reply"; id: number; reply: Reply<unknown> };

export type FromView =
  | { kind: "ready" }
  | { kind: "ask"; id: number; topic: Topic; params: Topics[Topic][0] }
  | { kind: "reveal"; place: Place }
  | { kind: "export"; svg: string };
