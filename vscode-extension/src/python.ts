// Finds an interpreter that can run the server.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const ON_PATH = ["python3", "python", "py", "python3.14", "python3.15"];
/** These keep the user's packages and the workspace's files off the import path. */
export const ISOLATED = ["-I", "-S"];
const NEEDED = "Python 3.14 or later";
const PROBE_TIMEOUT_MS = 60_000;

interface PythonExtension {
  environments: { getActiveEnvironmentPath(): { path: string } };
}

interface Probe {
  executable: string;
  /** Completes a sentence about the interpreter, or is empty. */
  problem: string;
}

/** The interpreter's full path. Throws an error whose message is meant for the user. */
export async function findPython(launcher: string): Promise<string> {
  const setting = vscode.workspace.getConfiguration("causelog").get<string>("python");
  const candidates = setting ? [expand(setting)] : [...(await fromPythonExtension()), ...ON_PATH];
  let refused: Probe | undefined;
  for (const candidate of candidates) {
    const found = await probe(candidate, launcher);
    if (found && !found.problem) return found.executable;
    refused ??= found;
  }
  const nothing = setting ? "The setting causelog.python does not name one." : "It found none.";
  const reason = refused ? `${refused.executable} ${refused.problem}.` : nothing;
  throw new Error(`Causelog needs ${NEEDED}. ${reason}`);
}

/** Asks the user for an interpreter, and stores it where the present value comes from. */
export async function choosePython(): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: NEEDED })) ?? [];
  if (!file) return;
  const settings = vscode.workspace.getConfiguration("causelog");
  const inWorkspace = vscode.workspace.isTrusted && settings.inspect("python")?.workspaceValue;
  await settings.update("python", file.fsPath, !inWorkspace);
}

function expand(setting: string): string {
  const expanded = setting.replace(/^~(?=[\\/])/, homedir);
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const isPath = /[\\/]/.test(expanded);
  return isPath && folder && vscode.workspace.isTrusted ? path.resolve(folder, expanded) : expanded;
}

async function fromPythonExtension(): Promise<string[]> {
  const extension = vscode.extensions.getExtension<PythonExtension>("ms-python.python");
  // It may choose an interpreter that lies inside the workspace.
  if (!extension || !vscode.workspace.isTrusted) return [];
  try {
    return [(await extension.activate()).environments.getActiveEnvironmentPath().path];
  } catch {
    return [];
  }
}

async function probe(command: string, launcher: string): Promise<Probe | undefined> {
  try {
    // Windows would look for the command in the working folder, so that is not the workspace.
    const options = { cwd: path.dirname(launcher), timeout: PROBE_TIMEOUT_MS };
    const words = [...ISOLATED, launcher, "--probe"];
    return JSON.parse((await promisify(execFile)(command, words, options)).stdout) as Probe;
  } catch {
    return undefined;
  }
}
