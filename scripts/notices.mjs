// The licences of the npm packages that end up in the extension's bundles.

import { readdirSync, readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import path from "node:path";

const PACKAGE_FOLDER = /.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** A package may ship with its dependencies built in, where no bundler sees them, so they count. */
export function notices(bundledFiles) {
  const folders = bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []);
  const manifests = new Set(folders.map((folder) => path.join(folder, "package.json")));
  const texts = new Set();
  for (const manifest of manifests) {
    const { name, version, dependencies = {} } = JSON.parse(readFileSync(manifest, "utf8"));
    for (const dependency of Object.keys(dependencies)) {
      manifests.add(findPackageJSON(dependency, manifest));
    }
    texts.add(`${name} ${version}\n\n${licenceIn(path.dirname(manifest))}`);
  }
  return [...texts].sort().join("\n\n");
}

function licenceIn(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file.`);
  return readFileSync(path.join(folder, file), "utf8");
}
