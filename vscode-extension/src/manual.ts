// The server links each diagnostic to a Markdown file. Here that link opens a preview instead.

import * as vscode from "vscode";

export const SHOW_MANUAL = "causelog.showManual";

export function withPreviewLink(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  if (typeof diagnostic.code === "object") {
    const query = JSON.stringify([diagnostic.code.target.toString()]);
    const target = vscode.Uri.from({
      scheme: "command",
      path: SHOW_MANUAL,
      query: encodeURIComponent(query),
    });
    diagnostic.code = { value: diagnostic.code.value, target };
  }
  return diagnostic;
}

export async function showManual(page: string): Promise<void> {
  await vscode.commands.executeCommand("markdown.showPreviewToSide", vscode.Uri.parse(page));
}
