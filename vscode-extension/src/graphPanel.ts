// The panel that holds the graph view. It follows the active program and passes questions on.

import * as vscode from "vscode";
import type { FromView, Place, Program, Topic, ToView } from "../graph/messages";
import { besideProgram, programEditor } from "./columns";
import { lockedPage } from "./lockedPage";
import { fileName, isProgram } from "./protocol";
import type { Server } from "./server";

const GRAPH_PANEL = "causelog.graph";

export class GraphPanel {
  private static open: GraphPanel | undefined;

  private readonly questions = new Map<Topic, vscode.CancellationTokenSource>();
  private document: vscode.TextDocument | undefined;
  private isRevealing = false;

  static async show(server: Server, extension: vscode.Uri): Promise<void> {
    const { open } = GraphPanel;
    if (open && open.panel.viewColumn !== programEditor()?.viewColumn) return open.panel.reveal();
    const place = { viewColumn: await besideProgram(), preserveFocus: true };
    if (open) return open.panel.reveal(place.viewColumn);
    const options = { retainContextWhenHidden: true };
    const panel = vscode.window.createWebviewPanel(GRAPH_PANEL, "Graph", place, options);
    GraphPanel.open = new GraphPanel(server, panel, extension);
  }

  static restoreOnReload(server: Server, extension: vscode.Uri): vscode.Disposable {
    return vscode.window.registerWebviewPanelSerializer(GRAPH_PANEL, {
      async deserializeWebviewPanel(panel) {
        GraphPanel.open?.panel.dispose();
        GraphPanel.open = new GraphPanel(server, panel, extension);
      },
    });
  }

  private constructor(
    private readonly server: Server,
    private readonly panel: vscode.WebviewPanel,
    extension: vscode.Uri,
  ) {
    const assets = vscode.Uri.joinPath(extension, "graph");
    panel.iconPath = vscode.Uri.joinPath(extension, "icon.png");
    panel.webview.options = {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [assets],
    };
    panel.webview.html = page(panel.webview, assets);
    const update = () => this.update();
    const subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromView) => this.receive(message)),
      panel.onDidChangeViewState(update),
      server.onDidChange(update),
      vscode.workspace.onDidChangeTextDocument(update),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      // A `.pl` file becomes a program only after its editor has become active.
      vscode.workspace.onDidOpenTextDocument((opened) => {
        const editor = this.document ? vscode.window.activeTextEditor : programEditor();
        if (editor?.document === opened) this.follow(editor);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.sendCursor(textEditor)),
    );
    panel.onDidDispose(() => {
      GraphPanel.open = undefined;
      subscriptions.dispose();
      for (const question of this.questions.values()) question.cancel();
    });
    this.follow(programEditor());
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    // A revealed clause may lie in a consulted file, which is not the program.
    if (editor && isProgram(editor.document) && !this.isRevealing) {
      this.document = editor.document;
      this.panel.title = `Graph of ${fileName(editor.document.uri.toString())}`;
    }
    this.update();
    if (editor) this.sendCursor(editor);
  }

  private update(): void {
    this.send({ kind: "program", program: this.program() });
  }

  private program(): Program {
    const { document, server } = this;
    if (!document || document.isClosed || !isProgram(document)) {
      return { problem: "Open a ProbLog program to see its graph." };
    }
    // Without a revision the view asks nothing, so a hidden one costs nothing.
    const revision = this.panel.visible ? server.status(document)?.revision : undefined;
    return { uri: document.uri.toString(), revision, problem: server.problem };
  }

  private sendCursor({ document, selection }: vscode.TextEditor): void {
    const { line, character } = selection.start;
    if (!isProgram(document)) return;
    this.send({ kind: "cursor", uri: document.uri.toString(), position: { line, character } });
  }

  private send(message: ToView): void {
    void this.panel.webview.postMessage(message);
  }

  private async receive(message: FromView): Promise<void> {
    if (message.kind === "ready") this.follow(programEditor());
    else if (message.kind === "reveal") await this.reveal(message.place);
    else if (message.kind === "export") await this.save(message.svg);
    else if (this.document) {
      const { id, topic, params } = message;
      const question = new vscode.CancellationTokenSource();
      this.questions.get(topic)?.cancel();
      this.questions.set(topic, question);
      const uri = this.document.uri.toString();
      const reply = await this.server.ask(topic, { ...params, uri }, question.token);
      if (!question.token.isCancellationRequested) this.send({ kind: "reply", id, reply });
    }
  }

  private async reveal({ uri, range: { start, end } }: Place): Promise<void> {
    const shown = vscode.window.visibleTextEditors.find((e) => e.document.uri.toString() === uri);
    this.isRevealing = true;
    try {
      await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
        selection: new vscode.Range(start.line, start.character, end.line, end.character),
        viewColumn: (shown ?? programEditor())?.viewColumn ?? vscode.ViewColumn.Beside,
        preserveFocus: true,
      });
    } finally {
      this.isRevealing = false;
    }
  }

  private async save(svg: string): Promise<void> {
    const source = this.document?.isUntitled ? undefined : this.document?.uri;
    const file = await vscode.window.showSaveDialog({
      defaultUri: source?.with({ path: source.path.replace(/(\.\w+)?$/, ".svg") }),
      filters: { SVG: ["svg"] },
    });
    if (file) await vscode.workspace.fs.writeFile(file, Buffer.from(svg));
  }
}

function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
  return lockedPage((nonce) => ({
    head: `<link nonce="${nonce}" rel="stylesheet" href="${asset("view.css")}">`,
    body: `<script nonce="${nonce}" src="${asset("view.js")}"></script>`,
  }));
}
