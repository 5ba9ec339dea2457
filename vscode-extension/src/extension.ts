// The extension starts the server and draws what it says. It holds no analysis.

import * as vscode from "vscode";
import { ATTACH_DATA, attach, offerToAttachData } from "./attaching";
import { claimProbabilisticFiles } from "./claiming";
import { compare } from "./comparison";
import { showEffect } from "./effect";
import { ExplanationView } from "./explanation";
import { fitWeights } from "./fitting";
import { GraphPanel } from "./graphPanel";
import { SHOW_MANUAL, showManual } from "./manual";
import { exportNetwork, importNetwork } from "./networks";
import { isProgram } from "./protocol";
import { RivalView } from "./rival";
import { Server } from "./server";
import { StatusBar } from "./statusBar";
import { openExample } from "./walkthrough";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Causelog", { log: true });
  const causelog = new Server(context.asAbsolutePath("server/launch.py"), log);
  const explanation = new ExplanationView(causelog);
  const rival = new RivalView(causelog);
  server = causelog;

  // Perl files activate the extension too, and must not cost a Python process.
  const startFor = (document: vscode.TextDocument) => {
    if (isProgram(document)) causelog.startOnce();
  };

  const commands: Record<string, (...args: never[]) => unknown> = {
    "causelog.explain": (uri?: string, clause?: number) => explanation.show(uri, clause),
    "causelog.diffRival": (uri: string, clause: number) => rival.show(uri, clause),
    "causelog.compare": (uri: string, loop: number) => compare(causelog, uri, loop),
    "causelog.showGraph": () => GraphPanel.show(causelog, context.extensionUri),
    "causelog.openExample": () => openExample(causelog, context.extensionUri),
    [ATTACH_DATA]: () => attach("data"),
    "causelog.attachObservations": () => attach("observations"),
    "causelog.effect": () => showEffect(causelog),
    "causelog.fit": () => fitWeights(causelog),
    "causelog.import": (file?: vscode.Uri) => importNetwork(causelog, file),
    "causelog.export": () => exportNetwork(causelog),
    [SHOW_MANUAL]: showManual,
    "causelog.cancel": () => causelog.cancelAnalysis(),
    "causelog.restart": () => causelog.restart(),
    "causelog.showLog": () => log.show(),
  };

  context.subscriptions.push(
    log,
    explanation,
    rival,
    new StatusBar(causelog),
    claimProbabilisticFiles(causelog),
    offerToAttachData(),
    GraphPanel.restoreOnReload(causelog, context.extensionUri),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(name, run as () => unknown),
    ),
    vscode.window.onDidChangeActiveTextEditor(() => causelog.sendFocus()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && causelog.sendFocus()),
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
