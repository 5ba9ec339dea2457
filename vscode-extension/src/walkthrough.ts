// The walkthrough's example, and the step that completes when its open clause is settled.

import * as vscode from "vscode";
import { LANGUAGE } from "./protocol";
import type { Server } from "./server";

/** As an untitled copy, which the user can change freely. */
export async function openExample(server: Server, extension: vscode.Uri): Promise<void> {
  const bytes = await vscode.workspace.fs.readFile(vscode.Uri.joinPath(extension, "trade.pl"));
  const content = new TextDecoder().decode(bytes);
  const document = await vscode.workspace.openTextDocument({ language: LANGUAGE, content });
  const listener = server.onDidChange(() => {
    const isSettled = server.status(document)?.state === "verified";
    if (isSettled) void vscode.commands.executeCommand("setContext", "causelog.isSettled", true);
    if (isSettled || document.isClosed) listener.dispose();
  });
  // The active group may hold the walkthrough, which must stay in sight.
  const empty = vscode.window.tabGroups.all.find((group) => !group.activeTab);
  await vscode.window.showTextDocument(document, empty?.viewColumn ?? vscode.ViewColumn.Beside);
}
