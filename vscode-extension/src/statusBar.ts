// The verdict of the active program, in the status bar.

import * as vscode from "vscode";
import { isProgram } from "./protocol";
import type { Server } from "./server";

const ICONS: Record<string, string> = {
  verified: "pass",
  "directions-verified": "check",
  undetermined: "arrow-swap",
  blocked: "circle-slash",
  "no-causal-claims": "dash",
};

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status");
  private readonly subscriptions: vscode.Disposable[];

  constructor(private readonly server: Server) {
    this.item.name = "Causelog";
    const draw = () => this.draw();
    this.subscriptions = [
      this.item,
      server.onDidChange(draw),
      vscode.window.onDidChangeActiveTextEditor(draw),
      vscode.workspace.onDidChangeTextDocument(draw),
      vscode.workspace.onDidOpenTextDocument(draw),
    ];
    this.draw();
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private draw(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isProgram(document)) {
      this.item.hide();
      return;
    }
    const status = this.server.status(document);
    if (this.server.problem) {
      this.show("error", "not running", `${this.server.problem} Click to restart.`, "restart");
    } else if (!status || status.state === "analysing") {
      this.show("sync~spin", "analysing", "Click to cancel.", "cancel");
    } else {
      const isWorking = status.busy || status.answering;
      const icon = isWorking ? "sync~spin" : (ICONS[status.state] ?? "question");
      this.show(icon, status.label, status.detail, "explain");
    }
  }

  private show(icon: string, label: string, tooltip: string, command: string): void {
    this.item.text = `$(${icon}) Causelog: ${label}`;
    this.item.tooltip = tooltip;
    this.item.command = `causelog.${command}`;
    this.item.show();
  }
}
