// Attaches a file to a program, by writing the pragma that names it.

import * as path from "node:path";
import * as vscode from "vscode";
import { programEditor } from "./columns";
import { LANGUAGE } from "./protocol";

export const ATTACH_DATA = "causelog.attachData";

const KINDS = {
  data: { title: "Attach facts or a learner's input", glob: "{pl,plp,problog,pbl,cpl,lpad}" },
  observations: { title: "Attach a table of observations", glob: "{csv,tsv}" },
};
const MOST_LISTED = 200;

export async function attach(pragma: keyof typeof KINDS): Promise<void> {
  const document = programEditor()?.document;
  if (!document) return;
  if (document.isUntitled) {
    await vscode.window.showInformationMessage("Save the program first, to attach a file near it.");
    return;
  }
  const file = await chooseFile(document.uri, KINDS[pragma]);
  if (!file) return;
  const edit = new vscode.WorkspaceEdit();
  const line = `% causelog: ${pragma} ${relativeName(document.uri, file)}\n`;
  edit.insert(document.uri, new vscode.Position(0, 0), line);
  await vscode.workspace.applyEdit(edit);
}

/** The server offers the files beside the program that have the facts. This offers any other. */
export function offerToAttachData(): vscode.Disposable {
  const provideCodeActions = (_: unknown, __: unknown, context: vscode.CodeActionContext) => {
    const lacksFacts = context.diagnostics.some(
      ({ code }) => typeof code === "object" && code.value === "undefined-predicate",
    );
    const isOnSave = context.only && context.triggerKind === vscode.CodeActionTriggerKind.Automatic;
    const action = new vscode.CodeAction("Attach a data file…", vscode.CodeActionKind.QuickFix);
    action.command = { title: action.title, command: ATTACH_DATA };
    return lacksFacts && !isOnSave ? [action] : [];
  };
  return vscode.languages.registerCodeActionsProvider(LANGUAGE, { provideCodeActions });
}

async function chooseFile(
  program: vscode.Uri,
  { title, glob }: { title: string; glob: string },
): Promise<vscode.Uri | undefined> {
  const folder = vscode.Uri.joinPath(program, "..");
  const pattern = new vscode.RelativePattern(folder, `**/*.${glob}`);
  const near = (await vscode.workspace.findFiles(pattern, undefined, MOST_LISTED))
    .filter((uri) => uri.path !== program.path)
    .map((uri) => ({ label: relativeName(program, uri), uri }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const browse = { label: "Browse…", uri: undefined };
  const chosen = await vscode.window.showQuickPick([...near, browse], { title });
  if (chosen !== browse) return chosen?.uri;
  return (await vscode.window.showOpenDialog({ title, defaultUri: folder }))?.[0];
}

function relativeName(program: vscode.Uri, file: vscode.Uri): string {
  return path.relative(path.dirname(program.fsPath), file.fsPath).replaceAll(path.sep, "/");
}
