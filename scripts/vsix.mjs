// Builds the extension, with the server and its libraries, for one platform.

import { cpSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { tool } from "./install.mjs";
import { notices } from "./notices.mjs";
import { ROOT, run } from "./run.mjs";

export const THIS_PLATFORM = `${process.platform}-${process.arch}`;

const COPIED = [
  "LICENSE",
  "examples/trade.pl",
  "grammar/problog.tmLanguage.json",
  "vscode-extension/README.md",
  "vscode-extension/icon.png",
  "vscode-extension/language-configuration.json",
  "vscode-extension/package.json",
  "vscode-extension/snippets.json",
  "vscode-extension/walkthrough",
];

// The extension runs on VS Code's own Node, so its target and types follow the oldest VS Code.
const BUNDLES = [
  { entry: "src/extension.ts", file: "extension.js", platform: "node", target: "node20" },
  { entry: "graph/view.ts", file: "graph/view.js", platform: "browser", target: "es2022" },
];

export function vsixPath(target = THIS_PLATFORM) {
  return path.join(ROOT, "dist", `causelog-${target}.vsix`);
}

export async function buildVsix(target = THIS_PLATFORM) {
  // It exists only after the installation, so it cannot be imported at the top.
  const { createVSIX } = await import("@vscode/vsce");

  const stage = path.join(ROOT, "dist", "extension");
  rmSync(stage, { recursive: true, force: true });
  run(tool("python"), ["scripts/bundle_server.py", target, path.join(stage, "server")]);
  for (const file of COPIED) {
    cpSync(path.join(ROOT, file), path.join(stage, path.basename(file)), { recursive: true });
  }
  await bundle(stage);
  await createVSIX({
    cwd: stage,
    packagePath: vsixPath(target),
    target,
    dependencies: false,
    allowMissingRepository: true,
    // Nearly every file comes from a published wheel, and scanning those for secrets is slow.
    allowPackageAllSecrets: true,
    allowPackageEnvFile: true,
  });
  return vsixPath(target);
}

/** Also gathers the licences of the packages that end up in the bundles. */
async function bundle(stage) {
  const { build } = await import("esbuild");
  const inputs = [];
  for (const { entry, file, ...options } of BUNDLES) {
    const { metafile } = await build({
      absWorkingDir: ROOT,
      entryPoints: [`vscode-extension/${entry}`],
      outfile: path.join(stage, file),
      bundle: true,
      minify: true,
      metafile: true,
      external: ["vscode"],
      ...options,
    });
    inputs.push(...Object.keys(metafile.inputs).map((input) => path.resolve(ROOT, input)));
  }
  writeFileSync(path.join(stage, "NOTICES.txt"), notices(inputs));
}
