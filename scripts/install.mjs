// Installs the Python and Node dependencies inside the checkout, unless they are up to date.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fail, IS_WINDOWS, npm, ROOT, run } from "./run.mjs";

const PYTHONS = ["python3", "python", "py", ...[15, 14, 13, 12, 11].map((n) => `python3.${n}`)];

/** The path of a program in the virtual environment. */
export function tool(name) {
  return path.join(ROOT, ".venv", IS_WINDOWS ? `Scripts/${name}.exe` : `bin/${name}`);
}

export function install() {
  if (!existsSync(tool("pip"))) run(findPython(), ["-m", "venv", ".venv"]);
  const extras = canCompare() ? ".[dev,compare]" : ".[dev]";
  whenChanged("pyproject.toml", ".venv", () =>
    run(tool("python"), ["-m", "pip", "install", "--quiet", "--editable", extras]),
  );
  whenChanged("package-lock.json", "node_modules", () => npm("ci"));
  // Where PYTHONDONTWRITEBYTECODE is set, every start would otherwise compile the server again.
  run(tool("python"), ["-m", "compileall", "-q", "server"]);
}

/** pgmpy has no release for Python 3.15. */
export function canCompare() {
  const test = "import sys; sys.exit(sys.version_info >= (3, 15))";
  return spawnSync(tool("python"), ["-c", test]).status === 0;
}

function findPython() {
  const isRecent = (command) =>
    spawnSync(command, ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"]).status === 0;
  return PYTHONS.find(isRecent) ?? fail("Causelog needs Python 3.11 or later on PATH.");
}

/** Keeps a copy of the manifest with what was installed from it, to notice a change. */
function whenChanged(manifest, folder, installFromIt) {
  const wanted = readFileSync(path.join(ROOT, manifest), "utf8");
  const copy = path.join(ROOT, folder, `.installed-${manifest}`);
  if (existsSync(copy) && readFileSync(copy, "utf8") === wanted) return;
  installFromIt();
  writeFileSync(copy, wanted);
}
