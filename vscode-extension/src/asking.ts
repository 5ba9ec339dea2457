// Waits for an answer behind a progress notice that can cancel it, and tells the user of a failure.

import * as vscode from "vscode";
import type { Failure, Reply } from "../graph/messages";
import { choosePython } from "./python";

export interface Wording {
  /** Such as "Comparing". */
  doing: string;
  /** Such as "No comparison". */
  refused: string;
}

/** Gives nothing if the user cancels, or has been told why there is no answer. */
export async function answerOf<Answer>(
  { doing, refused }: Wording,
  ask: (token: vscode.CancellationToken) => Promise<Reply<Answer> | { answer: Answer }>,
): Promise<Answer | undefined> {
  const location = vscode.ProgressLocation.Notification;
  const options = { title: doing, location, cancellable: true };
  const reply = await vscode.window.withProgress(options, async (_, token) => {
    const reply = await ask(token);
    return token.isCancellationRequested ? undefined : reply;
  });
  if (!reply || "answer" in reply) return reply?.answer;
  await explain(refused, reply);
  return undefined;
}

async function explain(title: string, { failure, isOutdated, install }: Failure): Promise<void> {
  if (isOutdated) {
    // The user is typing, and a dialog would swallow the keys.
    await vscode.window.showInformationMessage(`${title}: the program has changed.`);
    return;
  }
  const [copy, choose] = ["Copy Command", "Choose Python"];
  // The reason may quote the program, and a notification would turn that into links.
  const choice = await vscode.window.showInformationMessage(
    title,
    { modal: true, detail: install ? `${failure}\n\n${install}` : failure },
    ...(install ? [copy] : []),
    ...(install === undefined ? [] : [choose]),
  );
  if (install && choice === copy) await vscode.env.clipboard.writeText(install);
  if (choice === choose) await choosePython();
}
