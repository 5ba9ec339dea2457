// Imports and exports the files of other tools. Results open as untitled text, to be saved at will.

import { execFile } from "node:child_process";
import * as vscode from "vscode";
import type { Failure } from "../graph/messages";
import { answerOf } from "./asking";
import { chooseFile } from "./attaching";
import { besideProgram, programEditor } from "./columns";
import { LANGUAGE } from "./protocol";
import { findPython, ISOLATED } from "./python";
import type { Server } from "./server";

const NETWORKS = {
  title: "Import a BIF network or a DAGitty graph",
  glob: "{bif,bif.gz,dag,dagitty}",
};
const FORMATS = [
  { label: "BIF", description: "the variables and their tables" },
  { label: "DAGitty", description: "the graph, with its hidden causes" },
  { label: "DOT", description: "the graph with its verdicts, for Graphviz" },
  { label: "JSON", description: "the graph with its verdicts" },
];

export async function importNetwork(server: Server, clicked?: vscode.Uri): Promise<void> {
  const file = clicked ?? (await chooseFile(vscode.workspace.workspaceFolders?.[0]?.uri, NETWORKS));
  if (!file) return;
  const content = await answerOf({ doing: "Importing", refused: "Nothing was imported" }, (token) =>
    imported(server.launcher, file, token).catch(({ message }: Error) => ({ failure: message })),
  );
  if (content === undefined) return;
  const document = await vscode.workspace.openTextDocument({ language: LANGUAGE, content });
  await vscode.window.showTextDocument(document);
}

export async function exportNetwork(server: Server): Promise<void> {
  const uri = programEditor()?.document.uri.toString();
  const chosen = uri && (await vscode.window.showQuickPick(FORMATS, { title: "Export as" }));
  if (!uri || !chosen) return;
  const format = chosen.label.toLowerCase();
  const content = await answerOf({ doing: "Exporting", refused: "Nothing was exported" }, (token) =>
    server.ask("export", { uri, format }, token),
  );
  if (content === undefined) return;
  const language = format === "json" ? format : "plaintext";
  const document = await vscode.workspace.openTextDocument({ language, content });
  await vscode.window.showTextDocument(document, await besideProgram());
}

/** It needs no open program, so it runs the command line and not the server. */
async function imported(
  launcher: string,
  file: vscode.Uri,
  token: vscode.CancellationToken,
): Promise<{ answer: string } | Failure> {
  const python = await findPython(launcher);
  const words = [...ISOLATED, "-X", "utf8", launcher, "import", file.fsPath];
  return new Promise((resolve) => {
    const child = execFile(python, words, { maxBuffer: 1 << 28 }, (error, answer, failure) =>
      resolve(error ? { failure: failure || error.message } : { answer }),
    );
    token.onCancellationRequested(() => child.kill());
  });
}
