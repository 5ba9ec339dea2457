// What the server adds to the Language Server Protocol.

import type { TextDocument } from "vscode";
import { NotificationType, RequestType } from "vscode-languageclient/node";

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
}

export interface ExplanationTarget {
  uri: string;
  /** The number that a code lens gave to the clause. Without it, the whole program. */
  clause?: number;
}

export const STATUS = new NotificationType<ProgramStatus>("causelog/status");
export const CANCEL = new NotificationType<object>("causelog/cancel");
export const EXPLANATION = new RequestType<ExplanationTarget, string | null, void>(
  "causelog/explanation",
);
