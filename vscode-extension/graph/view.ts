// The graph view. It draws what the server says, and decides nothing about the program.

import type { NodeBox } from "./boxes";
import { Details } from "./details";
import { button, html, paragraph } from "./dom";
import { exported } from "./export";
import { ask, forget, listen, tell } from "./host";
import { followKeys } from "./keyboard";
import { legendOf } from "./legend";
import type { Chance, Graph, GraphEdge, GraphNode, Place, Position, Viewpoint } from "./messages";
import { Picture } from "./picture";
import { type Mode, Scenario } from "./scenario";
import { Search } from "./search";
import { Toggle } from "./toggle";
import "./view.css";
import "./picture.css";

const ZOOM_STEP = 1.25;

const level = new Toggle(
  "Level",
  [
    [false, "Variables", "One node for each variable"],
    [true, "Predicates", "One node for each predicate"],
  ],
  false,
  () => refresh(),
);
const mode = new Toggle<Mode>(
  "What a click on a node does",
  [
    ["given", "Observe", "A click on a node observes it (o)"],
    ["do", "Intervene", "A click on a node sets it, whatever its causes (i)"],
  ],
  "do",
);
const examples = html("select", { "aria-label": "Mega-example", hidden: "" });
const search = new Search(viewpoint, lookAround);
const scenario = new Scenario(refreshChances);
const picture = new Picture({
  node: choose,
  more: (node) => lookAround(node.name, node.name === focus ? page + 1 : 0),
  edge: select,
});
const banner = html("p", { class: "banner", role: "status" });
const notes = html("div", { class: "notes" });
const details = new Details();
const legend = html("ul", { class: "legend", "aria-label": "Legend" });
const exportButton = button("Export SVG", "Save the picture as an SVG file", exportPicture);

/** Only while it is about the present text and viewpoint. */
let graph: Graph | undefined;
let chances = new Map<string, Chance>();
let focus: string | undefined;
let page = 0;
let cursor: { uri: string; position: Position } | undefined;

function viewpoint(): Viewpoint {
  return { byPredicate: level.value, focus, page, example: examples.value || undefined };
}

function setGraph(current: Graph | undefined, message = ""): void {
  graph = current;
  banner.textContent = message;
  exportButton.disabled = !current;
  document.body.classList.toggle("outdated", !current);
}

function giveUp(reason: string): void {
  setGraph(undefined, reason);
  picture.clear();
  notes.replaceChildren();
  details.say();
}

function refresh(then?: () => void): void {
  setGraph(undefined, picture.nodes.size ? "Out of date. Analysing…" : "Analysing…");
  forget("marginals");
  const drawAndContinue = (answer: Graph) => {
    draw(answer);
    then?.();
  };
  ask("graph", { ...viewpoint(), chosen: scenario.chosenNodes }, drawAndContinue, giveUp);
}

function draw(answer: Graph): void {
  setGraph(answer, answer.nodes.length ? "" : "This program has no atom that can vary.");
  notes.replaceChildren(...answer.notes.map(paragraph));
  legend.replaceChildren(...legendOf(answer));
  examples.replaceChildren(...answer.examples.map((value) => html("option", { value }, value)));
  examples.value = answer.example ?? "";
  examples.hidden = !answer.examples.length;
  mode.element.hidden = scenario.element.hidden = level.value;
  scenario.follow(answer);
  picture.draw(answer);
  highlightClause();
  refreshChances();
}

function refreshChances(): void {
  if (!graph) return;
  picture.markEdges("selected", () => false);
  if (level.value) {
    for (const node of picture.nodes.values()) node.showCount();
    details.say("Click an edge for its clause and its reason, or a predicate for its variables.");
    return;
  }
  showChances([]);
  details.say(
    "Click an edge for its clause and its reason. Click a node to make it true, again for false, " +
      "and again to let it go. Click a value to choose it.",
  );
  const atoms = graph.nodes.flatMap((node) => node.atoms);
  const [given, interventions] = [scenario.literals("given"), scenario.literals("do")];
  ask(
    "marginals",
    { atoms, given, do: interventions, example: viewpoint().example },
    ({ chances, problems, ...conditions }) => {
      scenario.learnConditions(conditions);
      showChances(chances);
      if (problems.length) details.say(...problems);
    },
    (failure) => details.say(failure),
  );
}

function showChances(answers: Chance[]): void {
  chances = new Map(answers.map((chance) => [chance.atom, chance]));
  const isSet = (drawn?: NodeBox) => drawn && scenario.of(drawn.box.node)?.mode === "do";
  picture.markEdges("cut", (edge) => Boolean(isSet(picture.nodes.get(edge.effect))));
  for (const drawn of picture.nodes.values()) {
    const own = chancesOf(drawn.box.node);
    drawn.show(own, scenario.of(drawn.box.node));
    const explain = () => graph && own.length && details.showChances(own);
    drawn.element.onfocus = explain;
    // Passing over a node must not replace the reason that the user has asked for.
    drawn.element.onpointerenter = () => picture.canvas.querySelector(".selected") || explain();
  }
}

function chancesOf({ atoms }: GraphNode): Chance[] {
  const known = atoms.flatMap((atom) => chances.get(atom) ?? []);
  return known.length === atoms.length ? known : [];
}

function choose(node: GraphNode, value?: number): void {
  if (!graph) return;
  if (level.value) {
    level.set(false);
    lookAround(node.atoms[0] ?? "");
  } else if (scenario.statedOf(node)) {
    details.say("The program's own text sets or observes this node.");
  } else {
    scenario.advance(node, mode.value, value);
  }
}

function select(edge: GraphEdge): void {
  if (!graph) return;
  picture.markEdges("selected", (other) => other === edge);
  details.showEdge(edge, viewpoint());
  if (edge.clauses[0]) tell({ kind: "reveal", place: edge.clauses[0] });
}

function lookAround(name: string, further = 0): void {
  [focus, page] = [name, further];
  refresh(() => picture.goTo(name));
}

function highlightClause(): void {
  const order = (a: Position, b: Position) => a.line - b.line || a.character - b.character;
  const holdsCursor = ({ uri, range: { start, end } }: Place) =>
    uri === cursor?.uri && order(start, cursor.position) <= 0 && order(cursor.position, end) <= 0;
  if (graph) picture.markEdges("at-cursor", (edge) => edge.clauses.some(holdsCursor));
}

function exportPicture(): void {
  const chosen = scenario.inWords;
  const lines = [...notes.children].map((note) => note.textContent);
  if (graph?.example) lines.unshift(`Mega-example ${graph.example}.`);
  if (chosen.length && !level.value) lines.unshift(`Under ${chosen.join(", ")}.`);
  tell({ kind: "export", svg: exported(picture, legend, lines) });
}

const zoom = html(
  "div",
  { class: "zoom" },
  button("−", "Zoom out (-)", () => picture.zoomBy(1 / ZOOM_STEP)),
  button("Fit", "Fit the frame (0)", () => picture.zoomBy()),
  button("+", "Zoom in (+)", () => picture.zoomBy(ZOOM_STEP)),
);
document.body.append(
  html("header", {}, level.element, mode.element, examples, search.element, exportButton),
  html("div", { class: "stage" }, picture.element, banner),
  notes,
  html("footer", {}, legend, scenario.element, zoom),
  details.element,
);
examples.addEventListener("change", () => refresh());
followKeys(picture, {
  "/": () => search.input.focus(),
  "+": () => picture.zoomBy(ZOOM_STEP),
  "-": () => picture.zoomBy(1 / ZOOM_STEP),
  "0": () => picture.zoomBy(),
  o: () => mode.set("given"),
  i: () => mode.set("do"),
  c: (node) => node && lookAround(node),
  Escape: () => scenario.clear(),
});
listen(
  (program, isAnother) => {
    if (isAnother) {
      giveUp("");
      focus = undefined;
      scenario.reset();
      picture.resetZoom();
    }
    if (program.problem) giveUp(program.problem);
    else refresh();
  },
  (uri, position) => {
    cursor = { uri, position };
    highlightClause();
  },
);
