// The extension starts the server and draws what it says. It holds no analysis.

import * as vscode from "vscode";
import { claimProbabilisticFiles } from "./claiming";
import { compare } from "./comparison";
import { ExplanationView } from "./explanation";
import { GraphPanel } from "./graphPanel";
import { SHOW_MANUAL, showManual } from "./manual";
import { isProgram, LANGUAGE } from "./protocol";
import { RivalView } from "./rival";
import { Server } from "./server";
import { StatusBar } from "./statusBar";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Causelog", { log: true });
  const causelog = new Server(context.extensionPath, log);
  const explanation = new ExplanationView(causelog);
  const rival = new RivalView(causelog);
  server = causelog;

  // Perl files activate the extension too, and must not cost a Python process.
  const startFor = (document: vscode.TextDocument) => {
    if (isProgram(document)) causelog.startOnce();
  };

  context.subscriptions.push(
    log,
    explanation,
    rival,
    new StatusBar(causelog),
    claimProbabilisticFiles(),
    vscode.commands.registerCommand("causelog.explain", (uri?: string, clause?: number) =>
      explanation.show(uri, clause),
    ),
    vscode.commands.registerCommand("causelog.diffRival", (uri: string, clause: number) =>
      rival.show(uri, clause),
    ),
    vscode.commands.registerCommand("causelog.compare", (uri: string, loop: number) =>
      compare(causelog, uri, loop),
    ),
    vscode.commands.registerCommand("causelog.showGraph", () =>
      GraphPanel.show(causelog, context.extensionUri),
    ),
    vscode.commands.registerCommand("causelog.openExample", () =>
      openExample(context.extensionUri),
    ),
    vscode.commands.registerCommand(SHOW_MANUAL, showManual),
    vscode.commands.registerCommand("causelog.cancel", () => causelog.cancelAnalysis()),
    vscode.commands.registerCommand("causelog.restart", () => causelog.restart()),
    vscode.commands.registerCommand("causelog.showLog", () => log.show()),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("causelog.python")) void causelog.restart();
      else if (change.affectsConfiguration("causelog")) void causelog.sendSettings();
    }),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

/** As an untitled copy, which the user can change freely. */
async function openExample(extension: vscode.Uri): Promise<void> {
  const bytes = await vscode.workspace.fs.readFile(vscode.Uri.joinPath(extension, "trade.pl"));
  const content = new TextDecoder().decode(bytes);
  const document = await vscode.workspace.openTextDocument({ language: LANGUAGE, content });
  // The active group may hold the walkthrough, which must stay in sight.
  const empty = vscode.window.tabGroups.all.find((group) => !group.activeTab);
  await vscode.window.showTextDocument(document, empty?.viewColumn ?? vscode.ViewColumn.Beside);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
