// The explanation of a clause or program, in a Markdown preview that follows the analysis.

import * as vscode from "vscode";
import type { ExplanationTarget } from "./protocol";
import type { Server } from "./server";

const PAGE = vscode.Uri.parse("causelog:/Explanation");

export class ExplanationView implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;
  private target: ExplanationTarget | undefined;

  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      server.onDidChange(() => this.changed.fire(PAGE)),
      vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, this),
    );
  }

  async show(
    uri = vscode.window.activeTextEditor?.document.uri.toString(),
    clause?: number,
  ): Promise<void> {
    if (!uri) return;
    this.target = { uri, clause };
    this.changed.fire(PAGE);
    await vscode.commands.executeCommand("markdown.showPreviewToSide", PAGE);
  }

  async provideTextDocumentContent(): Promise<string> {
    const page = this.target && (await this.server.explanation(this.target));
    return page ?? "Click a code lens in a program to see its explanation here.";
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
