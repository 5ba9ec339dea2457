// Runs other programs from the project's root.

import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const IS_WINDOWS = process.platform === "win32";

/** Shows the command and runs it. A failure ends this process. */
export function run(command, args, options = {}) {
  console.log(`\n> ${[path.basename(command), ...args].join(" ")}`);
  // On Windows npm and code are batch files, which only a shell can run.
  const shell = IS_WINDOWS && command.endsWith(".cmd");
  const [file, ...words] = [command, ...args].map((word) => (shell ? `"${word}"` : word));
  const result = spawnSync(file, words, { cwd: ROOT, stdio: "inherit", shell, ...options });
  if (result.status !== 0) fail(result.error?.message ?? `${path.basename(command)} failed.`);
}

export function npm(...args) {
  run(which("npm") ?? fail("npm is not on PATH."), args);
}

/** The full path of a program on PATH, if there is one. */
export function which(name) {
  const files = IS_WINDOWS ? [`${name}.exe`, `${name}.cmd`] : [name];
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => files.map((file) => path.join(folder, file)))
    .find(isExecutable);
}

export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
