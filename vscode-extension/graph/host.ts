// The view's line to the extension. It lets no answer through that is about an older text.

import type { FromView, Position, Program, Reply, Topic, Topics, ToView } from "./messages";

const extension = acquireVsCodeApi();
const waiting = new Map<Topic, { id: number; take(reply: Reply<unknown>): void }>();
let program: Program = {};
let lastId = 0;

export function tell(message: FromView): void {
  extension.postMessage(message);
}

/** Calls neither function if the program changes first, or another question on the topic comes. */
export function ask<T extends Topic>(
  topic: T,
  params: Topics[T][0],
  onAnswer: (answer: Topics[T][1]) => void,
  onFailure: (sentence: string) => void,
): void {
  if (program.revision === undefined) return;
  const take = (reply: Reply<unknown>) => {
    if ("failure" in reply) onFailure(reply.failure);
    else if (reply.revision === program.revision) onAnswer(reply.answer as Topics[T][1]);
  };
  waiting.set(topic, { id: ++lastId, take });
  tell({ kind: "ask", id: lastId, topic, params });
}

export function forget(topic: Topic): void {
  waiting.delete(topic);
}

export function listen(
  onProgram: (program: Program, isAnother: boolean) => void,
  onCursor: (uri: string, position: Position) => void,
): void {
  window.addEventListener("message", ({ data }: MessageEvent<ToView>) => {
    if (data.kind === "cursor") {
      onCursor(data.uri, data.position);
    } else if (data.kind === "reply") {
      [...waiting.values()].find(({ id }) => id === data.id)?.take(data.reply);
    } else if (JSON.stringify(data.program) !== JSON.stringify(program)) {
      const isAnother = data.program.uri !== program.uri;
      program = data.program;
      waiting.clear();
      onProgram(program, isAnother);
    }
  });
  tell({ kind: "ready" });
}
