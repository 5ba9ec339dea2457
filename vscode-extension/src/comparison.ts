// Runs the comparison of a branching program with a learned graph, and shows what it found.

import * as vscode from "vscode";
import { answerOf } from "./asking";
import { besideProgram } from "./columns";
import { comparisonPage } from "./comparisonPage";
import { fileName } from "./protocol";
import type { Server } from "./server";

export async function compare(server: Server, uri: string, loop: number): Promise<void> {
  const refused = "No comparison";
  const value = await answerOf({ doing: "Choosing an intervention", refused }, (token) =>
    server.ask("intervention", { uri, loop }, token),
  );
  if (value === undefined) return;
  const chosen = await vscode.window.showInputBox({
    title: "Compare with a learned graph",
    prompt: "The intervention, such as a, \\+a or a(5).",
    value,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : "The comparison needs an intervention."),
  });
  if (!chosen) return;
  const found = await answerOf({ doing: "Comparing with a learned graph", refused }, (token) =>
    server.ask("comparison", { uri, do: chosen }, token),
  );
  if (!found) return;
  const name = fileName(uri);
  const panel = vscode.window.createWebviewPanel(
    "causelog.comparison",
    `${name} under do(${found.intervention})`,
    { viewColumn: await besideProgram(), preserveFocus: true },
    { enableScripts: false, enableForms: false, localResourceRoots: [] },
  );
  panel.webview.html = comparisonPage(name, found);
}
