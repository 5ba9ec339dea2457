// npm start: installs, checks an example, builds the extension and opens it in VS Code.

import { install, tool } from "./install.mjs";
import { run, which } from "./run.mjs";
import { buildVsix } from "./vsix.mjs";

const EXAMPLE = "examples/trade.pl";

install();
run(tool("causelog"), ["check", EXAMPLE]);
const vsix = await buildVsix();
const code = which("code");
if (code) {
  run(code, ["--install-extension", vsix, "--force"]);
  run(code, ["examples", EXAMPLE]);
} else {
  console.log(`
The command "code" is not on PATH. In VS Code, run "Extensions: Install from VSIX...",
choose ${vsix}, and open ${EXAMPLE}.`);
}
