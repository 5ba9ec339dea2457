// Runs the comparison of a branching program with a learned graph, and shows what it found.

import * as vscode from "vscode";
import type { Failure, Reply } from "../graph/messages";
import { besideProgram } from "./columns";
import { comparisonPage } from "./comparisonPage";
import { fileName } from "./protocol";
import { choosePython } from "./python";
import type { Server } from "./server";

export async function compare(server: Server, uri: string, loop: number): Promise<void> {
  const value = await answerOf("Choosing an intervention", (token) =>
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
  const found = await answerOf("Comparing with a learned graph", (token) =>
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

/** Gives nothing if the user cancels, or has been told why there is no answer. */
async function answerOf<Answer>(
  title: string,
  ask: (token: vscode.CancellationToken) => Promise<Reply<Answer>>,
): Promise<Answer | undefined> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  const reply = await vscode.window.withProgress(options, async (_, token) => {
    const reply = await ask(token);
    return token.isCancellationRequested ? undefined : reply;
  });
  if (!reply || "answer" in reply) return reply?.answer;
  await explain(reply);
  return undefined;
}

async function explain({ failure, isOutdated, install }: Failure): Promise<void> {
  if (isOutdated) {
    // The user is typing, and a dialog would swallow the keys.
    await vscode.window.showInformationMessage("The comparison stopped: the program has changed.");
    return;
  }
  const [copy, choose] = ["Copy Command", "Choose Python"];
  // The reason may quote the program, and a notification would turn that into links.
  const choice = await vscode.window.showInformationMessage(
    "No comparison",
    { modal: true, detail: install ? `${failure}\n\n${install}` : failure },
    ...(install ? [copy, choose] : []),
  );
  if (install && choice === copy) await vscode.env.clipboard.writeText(install);
  if (choice === choose) await choosePython();
}
