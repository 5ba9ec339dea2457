// Fits a program's weights to its observations, as one edit that can be undone.

import * as vscode from "vscode";
import { answerOf } from "./asking";
import { programEditor } from "./columns";
import { showResult } from "./markdownPage";
import { fileName } from "./protocol";
import type { Server } from "./server";

export async function fitWeights(server: Server): Promise<void> {
  const document = programEditor()?.document;
  if (!document) return;
  const [uri, version] = [document.uri.toString(), document.version];
  const wording = { doing: "Fitting the weights", refused: "Nothing was fitted" };
  const fitted = await answerOf(wording, async (token) => {
    const reply = await server.ask("fit", { uri }, token);
    // A keystroke may still be on its way to the server.
    return document.version === version ? reply : { failure: "", isOutdated: true };
  });
  if (!fitted) return;
  const edit = new vscode.WorkspaceEdit();
  for (const [file, changes] of Object.entries(fitted.edit.changes)) {
    for (const {
      range: { start, end },
      newText,
    } of changes) {
      const range = new vscode.Range(start.line, start.character, end.line, end.character);
      edit.replace(vscode.Uri.parse(file), range, newText);
    }
  }
  await vscode.workspace.applyEdit(edit);
  await showResult(`Weights of ${fileName(uri)}`, fitted.markdown);
}
