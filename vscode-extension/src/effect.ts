// Asks for a cause and an outcome, and shows the effect of the one on the other.

import * as vscode from "vscode";
import { answerOf } from "./asking";
import { programEditor } from "./columns";
import { showResult } from "./markdownPage";
import type { Server } from "./server";

export async function showEffect(server: Server): Promise<void> {
  const uri = programEditor()?.document.uri.toString();
  if (!uri) return;
  const cause = await chooseAtom(server, uri, "Effect of which cause?");
  if (!cause) return;
  const reply = await server.ask("otherValues", { uri, atom: cause });
  const others = "answer" in reply ? reply.answer : [];
  // Among more than two values, the cause's negation would leave its variable without one.
  const title = "Compared with which value?";
  const versus = others[1] && (await vscode.window.showQuickPick(others, { title }));
  if (others[1] && !versus) return;
  const effect = await chooseAtom(server, uri, "Effect on which outcome?", cause);
  if (!effect) return;
  const markdown = await answerOf({ doing: "Finding the effect", refused: "No answer" }, (token) =>
    server.ask("effect", { uri, cause, effect, versus }, token),
  );
  if (markdown) await showResult(`Effect of ${cause} on ${effect}`, markdown);
}

/** The server does the matching, since a program may have millions of atoms. */
function chooseAtom(
  server: Server,
  uri: string,
  title: string,
  but?: string,
): Promise<string | undefined> {
  const list = Object.assign(vscode.window.createQuickPick(), { title });
  const update = async (text: string) => {
    list.busy = true;
    const reply = await server.ask("atoms", { uri, text });
    if (text !== list.value) return;
    const names = "answer" in reply ? reply.answer.filter((name) => name !== but) : [];
    list.items = names.map((label) => ({ label, alwaysShow: true }));
    list.busy = false;
  };
  return new Promise((resolve) => {
    list.onDidChangeValue(update);
    list.onDidAccept(() => {
      // While the list is behind the typing, the typed text is what the user means.
      resolve((list.busy ? undefined : list.selectedItems[0]?.label) ?? list.value);
      list.dispose();
    });
    list.onDidHide(() => {
      resolve(undefined);
      list.dispose();
    });
    list.show();
    void update("");
  });
}
