// The explanation of a clause or program, in a Markdown preview that follows the analysis.

import * as vscode from "vscode";
import type { ExplanationTarget } from "./protocol";
import type { Server } from "./server";

const PAGE = vscode.Uri.parse("causelog:/Explanation");
const NO_EXPLANATION = "Click a code lens in a program to see its explanation here.";

export class ExplanationView implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;
  private target: ExplanationTarget | undefined;
  private text = NO_EXPLANATION;
  private lastUpdate = Promise.resolve();
  private isUpdateWaiting = false;

  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      server.onDidChange(() => this.queueUpdate()),
      vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, this),
    );
  }

  async show(
    uri = vscode.window.activeTextEditor?.document.uri.toString(),
    clause?: number,
  ): Promise<void> {
    if (!uri) return;
    this.target = { uri, clause };
    await this.queueUpdate();
    await vscode.commands.executeCommand("markdown.showPreviewToSide", PAGE);
  }

  provideTextDocumentContent(): string {
    return this.text;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** VS Code applies each new text as a diff, and garbles the page if several overlap. */
  private queueUpdate(): Promise<void> {
    if (!this.isUpdateWaiting) {
      this.isUpdateWaiting = true;
      const start = () => {
        this.isUpdateWaiting = false;
        return this.update();
      };
      this.lastUpdate = this.lastUpdate.then(start, start);
    }
    return this.lastUpdate;
  }

  private async update(): Promise<void> {
    if (!this.target) return;
    const text = (await this.server.explanation(this.target)) ?? NO_EXPLANATION;
    if (text === this.text) return;
    this.text = text;
    if (vscode.workspace.textDocuments.some(isPage)) {
      const applied = pageChangedOrClosed();
      this.changed.fire(PAGE);
      await applied;
    }
    // VS Code closes a document that has no editor after a while. Opening it wakes the preview.
    await vscode.workspace.openTextDocument(PAGE);
  }
}

function isPage(document: vscode.TextDocument): boolean {
  return document.uri.scheme === PAGE.scheme;
}

function pageChangedOrClosed(): Promise<void> {
  return new Promise((resolve) => {
    const finish = (document: vscode.TextDocument) => {
      if (!isPage(document)) return;
      listeners.dispose();
      resolve();
    };
    const listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document }) => finish(document)),
      vscode.workspace.onDidCloseTextDocument(finish),
    );
  });
}
