// The life of the server process, and the latest status that it gave for each program.

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  State,
} from "vscode-languageclient/node";
import type { Reply, Topic, Topics } from "../graph/messages";
import { withPreviewLink } from "./manual";
import {
  CANCEL,
  EXPLANATION,
  type Explanation,
  type ExplanationTarget,
  FOCUS,
  isProgram,
  LANGUAGE,
  LENS_COMMANDS,
  type ProgramStatus,
  SCHEMES,
  STATUS,
} from "./protocol";
import { choosePython, findPython, ISOLATED } from "./python";

export class Server {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly statuses = new Map<string, ProgramStatus>();
  private client: LanguageClient | undefined;
  private lastRestart: Promise<void> | undefined;

  readonly onDidChange = this.changed.event;
  /** Why the server is not running, if it should be. */
  problem: string | undefined;

  constructor(
    /** The script that runs the Causelog which the extension carries. */
    readonly launcher: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  startOnce(): void {
    if (!this.lastRestart) void this.restart();
  }

  /** Restarts queue up, so that two servers never run at once. */
  restart(): Promise<void> {
    this.lastRestart = (this.lastRestart ?? Promise.resolve())
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => this.reset(`The server did not start: ${error}`));
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The client kills a server that does not answer, and then rejects.
    await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  /** The status of the document's present text, if the server has seen that text. */
  status(document: vscode.TextDocument): ProgramStatus | undefined {
    const status = this.statuses.get(document.uri.toString());
    return status?.version === document.version ? status : undefined;
  }

  /** Whether an open program reads the file. */
  reads(file: vscode.Uri): boolean {
    const isFile = (uri: string) => vscode.Uri.parse(uri).toString() === file.toString();
    return [...this.statuses.values()].some(({ reads }) => reads.some(isFile));
  }

  /** Puts the active program first, and has it checked against the files on disk. */
  async sendFocus(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isProgram(document)) return;
    await this.running?.sendNotification(FOCUS, { uri: document.uri.toString() });
  }

  async explanation(target: ExplanationTarget): Promise<Explanation | undefined> {
    // A server that stops leaves its requests unanswered.
    const reply = this.running?.sendRequest(EXPLANATION, target).catch(() => undefined);
    return (await reply) ?? undefined;
  }

  /** Waits for the analysis of the present text, and then for the answer. */
  async ask<T extends Topic>(
    topic: T,
    params: Topics[T][0] & { uri: string },
    token = new vscode.CancellationTokenSource().token,
  ): Promise<Reply<Topics[T][1]>> {
    const reply = this.running?.sendRequest<Reply<Topics[T][1]>>(
      `causelog/${topic}`,
      params,
      token,
    );
    const failed = (error: Error) => ({ failure: `The server gave no answer: ${error.message}` });
    return reply?.catch(failed) ?? { failure: "The server is not running." };
  }

  async cancelAnalysis(): Promise<void> {
    await this.running?.sendNotification(CANCEL, {});
  }

  async sendSettings(): Promise<void> {
    await this.running?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { causelog: settings() },
    });
  }

  private get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  private async start(): Promise<void> {
    this.reset();
    const python = await findPython(this.launcher).catch((error: Error) => {
      this.reset(error.message);
      void offerToChoosePython(error.message);
    });
    if (!python) return;
    this.log.info(`Starting the server with ${python}`);
    const client = new LanguageClient(
      "causelog",
      "Causelog",
      { command: python, args: [...ISOLATED, this.launcher, "server"] },
      {
        documentSelector: SCHEMES.map((scheme) => ({ scheme, language: LANGUAGE })),
        initializationOptions: settings,
        outputChannel: this.log,
        middleware: {
          executeCommand: (command, args, next) =>
            LENS_COMMANDS[command]
              ? vscode.commands.executeCommand(LENS_COMMANDS[command], ...args)
              : next(command, args),
          handleDiagnostics: (uri, found, next) => next(uri, found.map(withPreviewLink)),
          didClose: (document, next) => {
            this.statuses.delete(document.uri.toString());
            this.changed.fire();
            return next(document);
          },
        },
      },
    );
    client.onNotification(STATUS, (status) => {
      this.statuses.set(status.uri, status);
      this.changed.fire();
    });
    // The client restarts a crashed server by itself, a few times.
    client.onDidChangeState(({ newState }) =>
      this.reset(newState === State.Stopped ? "The server has stopped." : undefined),
    );
    this.client = client;
    await client.start();
    await this.sendFocus();
  }

  private reset(problem?: string): void {
    this.problem = problem;
    this.statuses.clear();
    this.changed.fire();
  }
}

function settings(): object {
  return { ...vscode.workspace.getConfiguration().get<object>("causelog") };
}

async function offerToChoosePython(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Choose Python")) await choosePython();
}
