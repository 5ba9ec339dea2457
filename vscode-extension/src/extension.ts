// The extension starts the server and draws what it says. It holds no analysis.

import * as vscode from "vscode";
import { claimProbabilisticFiles } from "./claiming";
import { ExplanationView } from "./explanation";
import { LANGUAGE } from "./protocol";
import { Server } from "./server";
import { StatusBar } from "./statusBar";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Causelog", { log: true });
  const causelog = new Server(context.extensionPath, log);
  const explanation = new ExplanationView(causelog);
  server = causelog;

  // Perl files activate the extension too, and must not cost a Python process.
  const startFor = (document: vscode.TextDocument) => {
    if (document.languageId === LANGUAGE) causelog.startOnce();
  };

  context.subscriptions.push(
    log,
    explanation,
    new StatusBar(causelog),
    claimProbabilisticFiles(),
    vscode.commands.registerCommand("causelog.explain", (uri?: string, clause?: number) =>
      explanation.show(uri, clause),
    ),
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

export async function deactivate(): Promise<void> {
  await server?.stop();
}
