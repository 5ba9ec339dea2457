// Pages that the server writes as Markdown, in which it has made the user's text inert.

import * as vscode from "vscode";
import { besideProgram } from "./columns";
import { lockedPage } from "./lockedPage";

const STYLE = `
  body { font-size: 14px; line-height: 1.55; max-width: 60em; overflow-wrap: break-word; }
  pre { background: var(--vscode-textCodeBlock-background); padding: 0.7em 1em; }
  pre, pre code { color: var(--vscode-editor-foreground); white-space: pre-wrap; }
  pre code { background: none; padding: 0; }
  hr { border: none; border-top: 1px solid var(--vscode-panel-border); }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { border-bottom: 1px solid var(--vscode-panel-border); padding: 0.2em 0.7em; }
  th { text-align: left; }`;

export async function rendered(markdown: string): Promise<string> {
  return vscode.commands.executeCommand<string>("markdown.api.render", markdown);
}

export function pageWith(body: string, script = ""): string {
  return lockedPage((nonce) => ({
    head: `<style nonce="${nonce}">${STYLE}</style>`,
    body: `${body}${script && `<script nonce="${nonce}">${script}</script>`}`,
  }));
}

/** A result for one text of the program, beside it. */
export async function showResult(title: string, markdown: string): Promise<void> {
  const panel = vscode.window.createWebviewPanel(
    "causelog.result",
    title,
    { viewColumn: await besideProgram(), preserveFocus: true },
    { enableScripts: false, enableForms: false, localResourceRoots: [] },
  );
  panel.webview.html = pageWith(
    await rendered(`${markdown}\n\n*This page does not follow edits.*`),
  );
}
