// `.pl` also belongs to Perl and Prolog, so such a file is claimed only for what it holds.

import * as vscode from "vscode";
import { isProbabilistic } from "./probabilistic";
import { LANGUAGE } from "./protocol";

export function claimProbabilisticFiles(): vscode.Disposable {
  // Each file is claimed once, so that a user can switch its language back.
  const claimed = new Set<string>();

  const claim = (document: vscode.TextDocument) => {
    const uri = document.uri.toString();
    const isCandidate = document.uri.path.endsWith(".pl") && document.languageId !== LANGUAGE;
    if (!isCandidate || claimed.has(uri) || !isProbabilistic(document.getText())) return;
    claimed.add(uri);
    void vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
  };

  // A change of language also closes the document, but opens it again at once.
  const forgetIfGone = ({ uri }: vscode.TextDocument) =>
    setTimeout(() => {
      const name = uri.toString();
      const isOpen = vscode.workspace.textDocuments.some((open) => open.uri.toString() === name);
      if (!isOpen) claimed.delete(name);
    });

  vscode.workspace.textDocuments.forEach(claim);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(claim),
    vscode.workspace.onDidSaveTextDocument(claim),
    vscode.workspace.onDidCloseTextDocument(forgetIfGone),
  );
}
