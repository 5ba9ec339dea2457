// What the server adds to the Language Server Protocol.

import { type TextDocument, Uri } from "vscode";
import { NotificationType, RequestType } from "vscode-languageclient/node";
import type { Place } from "../graph/messages";

export const LANGUAGE = "problog";
export const SCHEMES = ["file", "untitled"];

/** The server answers a click on a lens with a plain message. These commands show more. */
export const LENS_COMMANDS: Record<string, string> = {
  "causelog.showExplanation": "causelog.explain",
  "causelog.showRival": "causelog.diffRival",
  "causelog.showComparison": "causelog.compare",
};

export function isProgram({ languageId, uri }: TextDocument): boolean {
  return languageId === LANGUAGE && SCHEMES.includes(uri.scheme);
}

export function fileName(uri: string): string {
  return Uri.parse(uri).path.split("/").at(-1) ?? "";
}

export interface ProgramStatus {
  uri: string;
  version: number;
  /** Changes with the text, and with every file that the program reads. */
  revision: number;
  /** The verdict for this version, or "analysing" or "unknown". */
  state: string;
  /** Whether the analysis is still running. A verdict may come before its end. */
  busy: boolean;
  /** The file's own queries have no answers yet. */
  answering: boolean;
  label: string;
  detail: string;
  /** The other files that it reads. */
  reads: string[];
}

/** Without `clause` or `text`, the whole program. */
export interface ExplanationTarget {
  uri: string;
  /** The number that a code lens gave to the clause. */
  clause?: number;
  /** From an earlier page, with the range that edits have since moved the clause to. */
  text?: string;
  range?: Place["range"];
}

export interface Explanation extends Pick<ExplanationTarget, "text" | "range"> {
  markdown: string;
}

export const STATUS = new NotificationType<ProgramStatus>("causelog/status");
export const CANCEL = new NotificationType<object>("causelog/cancel");
export const FOCUS = new NotificationType<{ uri: string }>("causelog/focus");
export const EXPLANATION = new RequestType<ExplanationTarget, Explanation | null, void>(
  "causelog/explanation",
);
