// A rival program, as a diff against the text that it was made for.

import * as path from "node:path";
import * as vscode from "vscode";
import { answerOf } from "./asking";
import type { Server } from "./server";

const SCHEME = "causelog-rival";

export class RivalView implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );
  private count = 0;

  constructor(private readonly server: Server) {}

  async show(uri: string, clause: number): Promise<void> {
    const wording = { doing: "Building a rival", refused: "No rival" };
    const found = await answerOf(wording, (token) =>
      this.server.ask("rival", { uri, clause }, token),
    );
    if (!found) return;
    // The left side is a copy too, so that later edits cannot make the diff a false claim.
    const { original, text, cause, effect } = found;
    const { name } = path.posix.parse(vscode.Uri.parse(uri).path);
    const sides = [this.store(name, original), this.store(`${name}-rival`, text)];
    const title = `${name} ↔ a rival with ${effect} → ${cause}`;
    await vscode.commands.executeCommand("vscode.diff", ...sides, title);
  }

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.toString());
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private store(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}.plp`, query: `${this.count++}` });
    this.texts.set(uri.toString(), text);
    return uri;
  }
}
