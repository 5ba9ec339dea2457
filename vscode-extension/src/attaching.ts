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
  const folder = vscode.Uri.joinPath(document.uri, "..");
  const file = await chooseFile(folder, KINDS[pragma], document.uri);
  if (!file) return;
  const edit = new vscode.WorkspaceEdit();
  const line = `% causelog: ${pragma} ${quoted(relativeName(folder, file))}\n`;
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

/** From a list of the fitting files under a folder, or else from the system's dialog. */
export async function chooseFile(
  folder: vscode.Uri | undefined,
  { title, glob }: { title: string; glob: string },
  but?: vscode.Uri,
): Promise<vscode.Uri | undefined> {
  if (folder) {
    const pattern = new vscode.RelativePattern(folder, `**/*.${glob}`);
    const near = (await vscode.workspace.findFiles(pattern, undefined, MOST_LISTED))
      .filter((uri) => uri.path !== but?.path)
      .map((uri) => ({ label: relativeName(folder, uri), uri }))
      .sort((a, b) => a.label.localeCompare(b.label));
    const browse = { label: "Browse…", uri: undefined };
    const chosen = await vscode.window.showQuickPick([...near, browse], { title });
    if (chosen !== browse) return chosen?.uri;
  }
  return (await vscode.window.showOpenDialog({ title, defaultUri: folder }))?.[0];
}

function relativeName(folder: vscode.Uri, file: vscode.Uri): string {
  return path.relative(folder.fsPath, file.fsPath).replaceAll(path.sep, "/");
}

/** Outside quotes, a space and a percent sign would end the pragma. */
function quoted(name: string): string {
  return /\s%/.test(name) ? `"${name}"` : name;
}
