// Where a program is shown, and where the views about it go.

import * as vscode from "vscode";
import { isProgram } from "./protocol";

/** The active editor may be a view or the walkthrough, so any visible program will do. */
export function programEditor(): vscode.TextEditor | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor && isProgram(editor.document));
}

/** To the right of the program, or below it where a further column would leave it too narrow. */
export async function besideProgram(): Promise<vscode.ViewColumn> {
  const editor = programEditor();
  const column = editor?.viewColumn ?? 0;
  if (editor && column > 1 && column === vscode.window.tabGroups.all.length) {
    await vscode.window.showTextDocument(editor.document, editor.viewColumn);
    await vscode.commands.executeCommand("workbench.action.newGroupBelow");
  }
  return column + 1;
}
