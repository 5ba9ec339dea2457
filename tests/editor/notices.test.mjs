// The built extension credits every package that it carries.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../../scripts/run.mjs";

test("the notices list each package that the extension depends on", () => {
  const read = (file) => readFileSync(path.join(ROOT, file), "utf8");
  const headings = read("dist/extension/NOTICES.txt").split("\n");
  const shipped = Object.entries(JSON.parse(read("package-lock.json")).packages)
    .filter(([folder, { dev, link }]) => folder.includes("node_modules/") && !dev && !link)
    .map(([folder, { version }]) => `${folder.split("node_modules/").at(-1)} ${version}`);
  assert.ok(shipped.some((name) => name.startsWith("brace-expansion ")));
  assert.deepEqual(
    shipped.filter((name) => !headings.includes(name)),
    [],
  );
});
