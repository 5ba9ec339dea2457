// The page that explains a clause or program. It follows the analysis, and survives a reload.

import * as vscode from "vscode";
import { besideProgram, programEditor } from "./columns";
import { pageWith, rendered } from "./markdownPage";
import { fileName } from "./protocol";
import type { Server } from "./server";

const EXPLANATION_PANEL = "causelog.explanation";
// Replacing only the body keeps the place to which the user has scrolled.
const SCRIPT = `
  const extension = acquireVsCodeApi();
  let shown;
  addEventListener("message", ({ data: { html, subject } }) => {
    extension.setState(subject);
    if (html !== shown) document.body.innerHTML = shown = html;
  });
  extension.postMessage("ready");`;

/** What the page is about. A clause is known by its text and its offsets, which follow edits. */
interface Subject {
  uri: string;
  clause?: { text: string; start: number; end: number };
}

export class ExplanationView implements vscode.WebviewPanelSerializer, vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private panel: vscode.WebviewPanel | undefined;
  private subject: Subject | undefined;
  /** The number that a lens gave, until the server has said which clause it means. */
  private number: number | undefined;
  private lastUpdate = 0;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      server.onDidChange(() => this.update()),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
      vscode.window.registerWebviewPanelSerializer(EXPLANATION_PANEL, this),
    );
  }

  async show(uri = programEditor()?.document.uri.toString(), clause?: number): Promise<void> {
    if (!uri) return;
    [this.subject, this.number] = [{ uri }, clause];
    if (this.panel) this.panel.reveal(undefined, true);
    else {
      const place = { viewColumn: await besideProgram(), preserveFocus: true };
      this.adopt(vscode.window.createWebviewPanel(EXPLANATION_PANEL, "Explanation", place));
    }
    await this.update();
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, subject?: Subject): Promise<void> {
    if (!subject) return void panel.dispose();
    // The file may have changed meanwhile, so only the clause's text can be trusted.
    const clause = subject.clause && { text: subject.clause.text, start: 0, end: 0 };
    this.subject = { uri: subject.uri, clause };
    this.adopt(panel);
    // A tab that is not in front has no document yet. If the file is gone, the page says so.
    await vscode.workspace
      .openTextDocument(vscode.Uri.parse(subject.uri))
      .then(undefined, () => {});
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel?.dispose();
    this.panel = panel;
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
    panel.webview.onDidReceiveMessage(() => this.update());
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    panel.webview.html = pageWith("", SCRIPT);
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const clause = this.subject?.clause;
    if (!clause || document.uri.toString() !== this.subject?.uri) return;
    // The changes come from the last in the text to the first.
    for (const { rangeOffset: from, rangeLength, text } of contentChanges) {
      const [to, growth] = [from + rangeLength, text.length - rangeLength];
      const start = clause.start >= to ? clause.start + growth : Math.min(clause.start, from);
      const end = clause.end > to ? clause.end + growth : Math.min(clause.end, from);
      Object.assign(clause, { start, end: Math.max(start, end) });
    }
  }

  private async update(): Promise<void> {
    const { panel, subject } = this;
    if (!panel || !subject) return;
    const turn = ++this.lastUpdate;
    const document = vscode.workspace.textDocuments.find((d) => d.uri.toString() === subject.uri);
    const html = await this.page(subject, document, turn);
    if (turn !== this.lastUpdate || panel !== this.panel) return;
    panel.title = `Explanation of ${fileName(subject.uri)}`;
    await panel.webview.postMessage({ html, subject });
  }

  private async page(
    subject: Subject,
    document: vscode.TextDocument | undefined,
    turn: number,
  ): Promise<string> {
    if (!document) return "<p>Open the program to see its explanation.</p>";
    const { uri, clause } = subject;
    const { version } = document;
    const range = clause && {
      start: document.positionAt(clause.start),
      end: document.positionAt(clause.end),
    };
    const page = await this.server.explanation({
      uri,
      clause: this.number,
      text: clause?.text,
      range,
    });
    if (!page) return "<p>There is no explanation until the program has been analysed.</p>";
    if (page.text && page.range && turn === this.lastUpdate && version === document.version) {
      const [start = 0, end = 0] = [page.range.start, page.range.end].map(({ line, character }) =>
        document.offsetAt(new vscode.Position(line, character)),
      );
      [subject.clause, this.number] = [{ text: page.text, start, end }, undefined];
    }
    return rendered(page.markdown);
  }
}
