// What the server adds to the Language Server Protocol.

import { NotificationType, RequestType } from "vscode-languageclient/node";

export const LANGUAGE = "problog";
export const LENS_COMMAND = "causelog.showExplanation";

export interface ProgramStatus {
  uri: string;
  version: number;
  /** The verdict for this version, or "analysing" or "unknown". */
  state: string;
  /** Whether the analysis is still running. A verdict may come before its end. */
  busy: boolean;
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
