// The verdict of the active program, in the status bar.

import * as vscode from "vscode";
import { isProgram } from "./protocol";
import type { Server } from "./server";

const ICONS: Record<string, string> = {
  verified: "pass",
  "directions-verified": "check",
  undetermined: "arrow-swap",
  inconclusive: "question",
  contradicted: "warning",
  blocked: "circle-slash",
  "no-causal-claims": "dash",
};

// A half-typed clause is a syntax error, so the verdict waits for a pause in the typing.
const PAUSE_MS = 800;

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status");
  private readonly subscriptions: vscode.Disposable[];
  private label = "";
  private typing: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly server: Server) {
    this.item.name = "Causelog";
    const draw = () => this.draw();
    this.subscriptions = [
      this.item,
      server.onDidChange(draw),
      vscode.window.onDidChangeActiveTextEditor(() => this.resume()),
      vscode.workspace.onDidChangeTextDocument((event) => this.hold(event)),
      vscode.workspace.onDidOpenTextDocument(draw),
    ];
    this.draw();
  }

  dispose(): void {
    clearTimeout(this.typing);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  /** Keeps the last words, beside a spinner that marks them as out of date. */
  private hold({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const isActive = document === vscode.window.activeTextEditor?.document && isProgram(document);
    if (!isActive || !contentChanges.length || this.server.problem) return;
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.resume(), PAUSE_MS);
    this.show("sync~spin", this.label, "Out of date. The analysis is running.", "explain");
  }

  private resume(): void {
    clearTimeout(this.typing);
    this.typing = undefined;
    this.draw();
  }

  private draw(): void {
    if (this.typing) return;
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
    this.label = label;
    this.item.text = `$(${icon}) Causelog: ${label}`;
    this.item.tooltip = tooltip;
    this.item.command = `causelog.${command}`;
    this.item.show();
  }
}
