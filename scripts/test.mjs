// npm test: installs, then runs every linter, type check and test.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { install, tool } from "./install.mjs";
import { fail, npm, ROOT, run } from "./run.mjs";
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
run(tool("pytest"), ["-ra", `--junit-xml=${PYTHON_RESULTS}`]);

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

if (process.env.CAUSELOG_NO_SKIPS) {
  for (const results of [PYTHON_RESULTS, EDITOR_RESULTS]) {
    if (readFileSync(path.join(ROOT, results), "utf8").includes("<skipped")) {
      fail(`CAUSELOG_NO_SKIPS is set, but ${results} lists a skipped test.`);
    }
  }
}
