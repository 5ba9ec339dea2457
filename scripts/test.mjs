// npm test: installs, then runs every linter, type check and test.

import { readdirSync } from "node:fs";
import path from "node:path";
import { canCompare, install, tool } from "./install.mjs";
import { npm, ROOT, run } from "./run.mjs";
import { buildVsix } from "./vsix.mjs";

const PYTHON_RESULTS = "dist/python-tests.xml";
const EDITOR_RESULTS = "dist/editor-tests.xml";

install();
run(tool("ruff"), ["check"]);
run(tool("ruff"), ["format", "--check"]);
run(tool("mypy"), []);
run(tool("mypy"), ["scripts/bundle_server.py", "vscode-extension/launch.py"]);
run(tool("lint-imports"), []);
npm("run", "typecheck");
npm("run", "lint");
run(tool("pytest"), [
  "-ra",
  "--numprocesses=logical",
  "--dist=worksteal",
  `--junit-xml=${PYTHON_RESULTS}`,
  ...(canCompare() ? [] : ["-m", "not pgmpy"]),
]);

await buildVsix();
run(process.execPath, [
  "--test",
  "--test-reporter=spec",
  "--test-reporter-destination=stdout",
  "--test-reporter=junit",
  `--test-reporter-destination=${EDITOR_RESULTS}`,
  ...readdirSync(path.join(ROOT, "tests/editor"))
    .filter((file) => file.endsWith(".test.mjs"))
    .map((file) => `tests/editor/${file}`),
]);
