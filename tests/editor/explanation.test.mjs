// The explanation page against a stand-in for VS Code that applies each new text slowly.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { transformSync } from "esbuild";
import { eventually } from "./vscode.mjs";

const source = new URL("../../vscode-extension/src/explanation.ts", import.meta.url);
const { code } = transformSync(readFileSync(source, "utf8"), { loader: "ts", format: "cjs" });

class EventEmitter {
  listeners = new Set();
  event = (listener) => {
    this.listeners.add(listener);
    return { dispose: () => this.listeners.delete(listener) };
  };
  fire(value) {
    for (const listener of [...this.listeners]) listener(value);
  }
}

async function shownExplanation() {
  const [analysed, edited, closed] = [1, 2, 3].map(() => new EventEmitter());
  const page = { uri: { scheme: "causelog" }, text: "", applying: 0, mostAtOnce: 0 };
  const server = { text: "first", onDidChange: analysed.event };
  server.explanation = async () => server.text;
  const workspace = {
    textDocuments: [],
    onDidChangeTextDocument: edited.event,
    onDidCloseTextDocument: closed.event,
    registerTextDocumentContentProvider: () => {},
    async openTextDocument() {
      if (!workspace.textDocuments.length) page.text = await view.provideTextDocumentContent();
      workspace.textDocuments = [page];
    },
  };
  const vscode = {
    EventEmitter,
    workspace,
    Uri: { parse: () => page.uri },
    Disposable: { from: (...all) => ({ dispose: () => all.map((each) => each.dispose()) }) },
    commands: { executeCommand: workspace.openTextDocument },
  };
  const module = {};
  new Function("require", "module", code)(() => vscode, module);
  const view = new module.exports.ExplanationView(server);
  view.onDidChange(async () => {
    if (!workspace.textDocuments.length) return;
    page.mostAtOnce = Math.max(page.mostAtOnce, ++page.applying);
    const text = await view.provideTextDocumentContent();
    await pause(20);
    page.text = text;
    page.applying--;
    edited.fire({ document: page });
  });
  await view.show("file:///trade.pl");
  const analyse = (text) => {
    server.text = text;
    analysed.fire();
  };
  return { page, workspace, analyse };
}

it("hands VS Code one new explanation at a time, and ends on the latest", async () => {
  const { page, analyse } = await shownExplanation();
  for (let keystroke = 1; keystroke <= 30; keystroke++) {
    analyse(`after ${keystroke}`);
    await pause(1);
  }
  await eventually(() => assert.equal(page.text, "after 30"));
  assert.equal(page.mostAtOnce, 1);
});

it("keeps the explanation current after VS Code has closed its idle document", async () => {
  const { page, workspace, analyse } = await shownExplanation();
  assert.equal(page.text, "first");
  workspace.textDocuments = [];
  analyse("second");
  await eventually(() => assert.equal(page.text, "second"));
});
