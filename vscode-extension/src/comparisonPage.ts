// A comparison as a page without scripts. Only `html` makes markup, and it escapes what it is given.

import { randomUUID } from "node:crypto";
import type { Comparison, Components, Fit, Paragraph, Stage } from "../graph/messages";

const STYLE = `
  body { line-height: 1.5; padding-bottom: 2em; }
  h1 { font-size: 1.4em; }
  h2 { font-size: 1.15em; margin-top: 1.5em; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin-bottom: 1em; }
  th, td { border-bottom: 1px solid var(--vscode-panel-border); padding: 0.2em 0.7em; }
  th, td { text-align: right; }
  tr > :first-child { text-align: left; }
  img { background: white; width: min(100%, 50em); }
  .aside { color: var(--vscode-descriptionForeground); }`;

class Markup {
  constructor(readonly text: string) {}
}

type Content = string | Markup | Content[];

export function comparisonPage(name: string, found: Comparison): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; img-src data:; style-src 'nonce-${nonce}'`;
  return html`<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
    <style nonce="${nonce}">${new Markup(STYLE)}</style>
  </head>
  <body>
    <h1>${name} and a graph learned from it</h1>
    ${found.summary.map(paragraph)}
    ${stage(html`After <code>do(${found.intervention})</code>`, found.after)}
    ${stage("Before the intervention", found.before)}
    <h2>The learned graphs, closest first</h2>
    <ol>${found.graphs.map(graph)}</ol>
    <p class="aside">A distance is 0 for equal distributions and 1 for disjoint ones. Two samples of
      the program itself stay below the noise 19 times in 20. This page does not follow edits.</p>
    <h2>Conclusion</h2>
    ${found.conclusion.map(paragraph)}
  </body>
</html>`.text;
}

function paragraph(runs: Paragraph): Markup {
  return html`<p>${runs.map(({ text, isCode }) => (isCode ? html`<code>${text}</code>` : text))}</p>`;
}

function graph(edges: [string, string][]): Markup {
  const arrows = edges.map(([cause, effect]) => html`<code>${cause} → ${effect}</code> `);
  return html`<li>${arrows.length ? arrows : "no edges"}</li>`;
}

function stage(title: Content, { fits, components, plot }: Stage): Markup {
  const columns = ["Variable", "Distance to the closest graph", "To all graphs", "Noise"];
  const rows = fits.map((fit) => [...cells(fit), ...(components ? [counts(fit.components)] : [])]);
  if (components) {
    columns.push("Mixture components");
    rows.push(["together", "", "", "", counts(components)]);
  }
  return html`<h2>${title}</h2>
    <table>
      <tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr>
      ${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
    </table>
    <img src="data:image/png;base64,${plot}"
      alt="Pairwise and marginal distributions of the program and of the closest graph">`;
}

function cells({ variable, distances, noise }: Fit): Content[] {
  const spread = [Math.min(...distances), Math.max(...distances)].map((d) => d.toFixed(3));
  const closest = distances[0]?.toFixed(3) ?? "";
  return [html`<code>${variable}</code>`, closest, spread.join(" to "), noise.toFixed(3)];
}

function counts(components: Components): string {
  return components ? `${components[0]} (the graph has ${components[1]})` : "";
}

function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...contents.map(escaped)));
}

function escaped(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(escaped).join("");
  return content.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
