// `.pl` also belongs to Perl and Prolog, so such a file is claimed only for what it holds or who reads it.

import * as vscode from "vscode";
import { consultedFiles, isProbabilistic } from "./probabilistic";
import { LANGUAGE } from "./protocol";
import type { Server } from "./server";

const MOST_FOLLOWED = 20;
const MOST_BYTES = 32 << 20;
const OWN_EXTENSION = /\.(?:plp|problog|pbl|cpl|lpad)$/;

export function claimProbabilisticFiles(server: Server): vscode.Disposable {
  // Each file is claimed once, so that a user can switch its language back.
  const claimed = new Set<string>();

  const isCandidate = ({ uri, languageId }: vscode.TextDocument) =>
    uri.path.endsWith(".pl") && languageId !== LANGUAGE && !claimed.has(uri.toString());

  const claim = (document: vscode.TextDocument) => {
    if (document.isClosed || !isCandidate(document)) return;
    claimed.add(document.uri.toString());
    void vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
  };

  const consider = async (document: vscode.TextDocument) => {
    if (!isCandidate(document)) return;
    const { uri } = document;
    if (server.reads(uri) || (await leadsToProbabilities(uri, document.getText()))) claim(document);
  };

  // The edited lines are enough to pass over nearly every keystroke in a Perl file.
  const considerEdit = ({ document, contentChanges }: vscode.TextDocumentChangeEvent) => {
    if (!isCandidate(document)) return;
    const lines = contentChanges.map(({ range: { start }, text }) =>
      document.getText(new vscode.Range(start.line, 0, start.line + text.split("\n").length, 0)),
    );
    if (lines.some((text) => isProbabilistic(text) || consultedFiles(text).length)) {
      void consider(document);
    }
  };

  const claimInputs = () =>
    vscode.workspace.textDocuments.filter((d) => isCandidate(d) && server.reads(d.uri)).map(claim);

  // A change of language also closes the document, but opens it again at once.
  const forgetIfGone = ({ uri }: vscode.TextDocument) =>
    setTimeout(() => {
      const name = uri.toString();
      const isOpen = vscode.workspace.textDocuments.some((open) => open.uri.toString() === name);
      if (!isOpen) claimed.delete(name);
    });

  vscode.workspace.textDocuments.forEach(consider);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidSaveTextDocument(consider),
    vscode.workspace.onDidChangeTextDocument(considerEdit),
    vscode.workspace.onDidCloseTextDocument(forgetIfGone),
    server.onDidChange(claimInputs),
  );
}

/** Whether the text is probabilistic, or a file that it consults is. */
async function leadsToProbabilities(uri: vscode.Uri, text: string): Promise<boolean> {
  const files = [{ uri, text }];
  for (const file of files) {
    if (isProbabilistic(file.text)) return true;
    for (const name of consultedFiles(file.text)) {
      if (OWN_EXTENSION.test(name)) return true;
      if (files.length > MOST_FOLLOWED) break;
      const named = vscode.Uri.joinPath(file.uri, "..", name.replace(/(\.pl)?$/, ".pl"));
      files.push({ uri: named, text: await textOnDisk(named).catch(() => "") });
    }
  }
  return false;
}

async function textOnDisk(uri: vscode.Uri): Promise<string> {
  const { type, size } = await vscode.workspace.fs.stat(uri);
  const isReadable = type & vscode.FileType.File && size <= MOST_BYTES;
  return isReadable ? new TextDecoder().decode(await vscode.workspace.fs.readFile(uri)) : "";
}
