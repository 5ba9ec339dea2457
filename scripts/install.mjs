// Installs the Python and Node dependencies inside the checkout, unless they are up to date.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fail, IS_WINDOWS, npm, ROOT, run } from "./run.mjs";

/** The oldest Python that Causelog supports, and the only one of them that pgmpy supports. */
const PREFERRED = readFileSync(path.join(ROOT, ".python-version"), "utf8").trim();
const PYTHONS = [
  [`python${PREFERRED}`],
  ["py", `-${PREFERRED}`],
  ["python3"],
  ["python"],
  ["py"],
  ["python3.15"],
];

/** The path of a program in the virtual environment. */
export function tool(name) {
  return path.join(ROOT, ".venv", IS_WINDOWS ? `Scripts/${name}.exe` : `bin/${name}`);
}

export function install() {
  whenChanged("package-lock.json", "node_modules", () => npm("ci"));
  const { command, version } = findPython();
  if (versionOf([tool("python")]) !== version || !existsSync(tool("pip"))) {
    run(command[0], [...command.slice(1), "-m", "venv", "--clear", ".venv"]);
  }
  const extras = canCompare() ? ".[dev,compare]" : ".[dev]";
  whenChanged("pyproject.toml", ".venv", () =>
    run(tool("python"), ["-m", "pip", "install", "--quiet", "--editable", extras]),
  );
  // Where PYTHONDONTWRITEBYTECODE is set, every start would otherwise compile the server again.
  run(tool("python"), ["-m", "compileall", "-q", "server"]);
}

export function canCompare() {
  return versionOf([tool("python")]) === PREFERRED;
}

function findPython() {
  const usable = PYTHONS.map((command) => ({ command, version: versionOf(command) })).filter(
    ({ version }) => version?.localeCompare(PREFERRED, "en", { numeric: true }) >= 0,
  );
  return (
    usable.find(({ version }) => version === PREFERRED) ??
    usable[0] ??
    fail(`Causelog needs Python ${PREFERRED} or later on PATH.`)
  );
}

/** Such as "3.14", or nothing if the command does not run. */
function versionOf([program, ...args]) {
  const { stdout } = spawnSync(program, [...args, "--version"], { cwd: ROOT, encoding: "utf8" });
  return /^Python (\d+\.\d+)/.exec(stdout ?? "")?.[1];
}

/** Keeps a copy of the manifest with what was installed from it, to notice a change. */
function whenChanged(manifest, folder, installFromIt) {
  const wanted = readFileSync(path.join(ROOT, manifest), "utf8");
  const copy = path.join(ROOT, folder, `.installed-${manifest}`);
  if (existsSync(copy) && readFileSync(copy, "utf8") === wanted) return;
  installFromIt();
  writeFileSync(copy, wanted);
}
