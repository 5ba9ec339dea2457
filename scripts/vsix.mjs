// Builds the extension, with the server and its libraries, for one platform.

import { cpSync, rmSync } from "node:fs";
import path from "node:path";
import { tool } from "./install.mjs";
import { ROOT, run } from "./run.mjs";

export const THIS_PLATFORM = `${process.platform}-${process.arch}`;

const COPIED = [
  "LICENSE",
  "grammar/problog.tmLanguage.json",
  "vscode-extension/README.md",
  "vscode-extension/language-configuration.json",
  "vscode-extension/package.json",
];

export function vsixPath(target = THIS_PLATFORM) {
  return path.join(ROOT, "dist", `causelog-${target}.vsix`);
}

export async function buildVsix(target = THIS_PLATFORM) {
  // These exist only after the installation, so they cannot be imported at the top.
  const { build } = await import("esbuild");
  const { createVSIX } = await import("@vscode/vsce");

  const stage = path.join(ROOT, "dist", "extension");
  rmSync(stage, { recursive: true, force: true });
  run(tool("python"), ["scripts/bundle_server.py", target, path.join(stage, "server")]);
  for (const file of COPIED) cpSync(path.join(ROOT, file), path.join(stage, path.basename(file)));
  await build({
    entryPoints: [path.join(ROOT, "vscode-extension/src/extension.ts")],
    outfile: path.join(stage, "extension.js"),
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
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
