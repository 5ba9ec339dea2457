// Finds an interpreter that can run the server.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const ON_PATH = ["python3", "python", "py", ...[15, 14, 13, 12, 11].map((n) => `python3.${n}`)];
const PROBE = "import sys, json; print(json.dumps([sys.version_info >= (3, 11), sys.executable]))";
const PROBE_TIMEOUT_MS = 15_000;

interface PythonExtension {
  environments: { getActiveEnvironmentPath(): { path: string } };
}

/** The interpreter's full path. Throws an error whose message is meant for the user. */
export async function findPython(safeFolder: string): Promise<string> {
  const setting = vscode.workspace.getConfiguration("causelog").get<string>("python");
  const candidates = setting ? [expand(setting)] : [...(await fromPythonExtension()), ...ON_PATH];
  for (const candidate of candidates) {
    const executable = await probe(candidate, safeFolder);
    if (executable) return executable;
  }
  throw new Error(
    setting
      ? "The setting causelog.python does not name a working Python 3.11 or later."
      : "Causelog needs Python 3.11 or later, and found none.",
  );
}

/** Asks the user for an interpreter, and stores it where the present value comes from. */
export async function choosePython(): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: "Python 3.11 or later" })) ?? [];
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

async function probe(command: string, cwd: string): Promise<string | undefined> {
  try {
    const options = { cwd, timeout: PROBE_TIMEOUT_MS };
    const { stdout } = await promisify(execFile)(command, ["-I", "-S", "-c", PROBE], options);
    const [isRecent, executable] = JSON.parse(stdout) as [boolean, string];
    return isRecent ? executable : undefined;
  } catch {
    return undefined;
  }
}
