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

export type NodeKind = "observed" | "hidden" | "derived";

export interface GraphNode {
  name: string;
  kind: NodeKind;
  /** Those of a variable, or the name of a predicate's first variable. */
  atoms: string[];
  /** One for each atom of a many-valued variable. */
  values: string[];
  size: number;
  /** Its edges that lead out of the picture. */
  undrawn: number;
}

export type EdgeStatus =
  "forced" | "inconclusive" | "reversible" | "contradicted" | "blocked" | "given";

export interface GraphEdge {
  cause: string;
  effect: string;
  status: EdgeStatus;
  size: number;
  forced: number;
  isRobust: boolean;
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
  predicates: [name: string, arity: number][];
  /** Those among the chosen nodes that the program does not have. */
  missing: string[];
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
  /** Which of the focus's neighbours to show, if they are many. */
  page?: number;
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
  graph: [Viewpoint & { chosen: string[] }, Graph];
  search: [Viewpoint & { text: string }, { names: string[]; total: number }];
  edgeReasons: [Viewpoint & { cause: string; effect: string }, Paragraph[]];
  marginals: [
    { atoms: string[]; given: string[]; do: string[]; example?: string },
    { chances: Chance[]; problems: Paragraph[]; given: string[]; do: string[] },
  ];
  rival: [{ clause: number }, { original: string; text: string; cause: string; effect: string }];
  atoms: [{ text: string }, string[]];
  otherValues: [{ atom: string }, string[]];
  /** The answer is Markdown. */
  effect: [{ cause: string; effect: string; versus?: string }, string];
  export: [{ format: string }, string];
  fit: [
    object,
    {
      markdown: string;
      edit: { changes: Record<string, { range: Place["range"]; newText: string }[]> };
    },
  ];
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
