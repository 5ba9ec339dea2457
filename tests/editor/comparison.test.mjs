import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { canCompare, tool } from "../../scripts/install.mjs";
import { eventually, missing, shows, useVsCode } from "./vscode.mjs";

describe("the comparison lens", { skip: missing || !canCompare() }, () => {
  const code = useVsCode();
  const clickLens = () =>
    code.page.locator(".codelens-decoration a", { hasText: /Compare.with/ }).click();

  async function compare(intervention) {
    await clickLens();
    const input = code.page.locator(".quick-input-box input");
    await eventually(async () => assert.match(await input.inputValue(), /^a\(\d/));
    await input.fill(intervention);
    await code.press("Enter");
  }

  async function open(name, text) {
    await code.open(name, text, { height: 900 });
    await code.statusBarShows(/Causelog: (?!analysing)/);
    await code.command("View: Toggle Primary Side Bar Visibility");
  }

  it("can be cancelled, and shows the table and plots for an edited intervention", async () => {
    code.configureWorkspace({ "causelog.python": tool("python") });
    await open("algorithm2.pl");
    await compare("a(4)");
    const progress = code.page.locator(".notification-toast", { hasText: "Comparing with" });
    await progress.getByRole("button", { name: "Cancel" }).click();
    await progress.waitFor({ state: "detached" });

    await compare("a(4)");
    await progress.waitFor();
    await code.typeAtTheEnd("% more");
    await code.page.locator(".notification-toast", { hasText: "program has changed" }).waitFor();
    await shows(code.page.locator(".view-lines").first(), /% more/);
    await code.command("File: Revert File");
    await code.command("Notifications: Clear All Notifications");

    await compare("do(a(3))");
    await shows(code.webview.locator("body"), /After do\(a\(3\)\).*Noise.* c 0\.\d+.*Conclusion/);
    assert.equal(await code.page.locator(".tab").count(), 2);
    const hasLoaded = (images) => images.map((image) => image.naturalWidth > 0);
    await eventually(async () =>
      assert.deepEqual(await code.webview.locator("img").evaluateAll(hasLoaded), [true, true]),
    );
    await code.screenshots("comparison");
    await code.screenshot("comparison", { isInDocs: true });

    const text = readFileSync(path.join(code.folder, "algorithm2.pl"), "utf8");
    await code.command("View: Close All Editors");
    await open("<i>&amp;.pl", text.replace("d(D):", "'<img src=x>'(D):"));
    await compare("a(3)");
    await shows(code.webview.locator("body"), /^<i>&amp;\.pl and a graph.*<img src=x>/);
    assert.equal(await code.webview.locator("img, i, script").count(), 2);
  });

  it("gives the command that installs the libraries on a Python without them", async () => {
    const bare = path.join(code.folder, "../bare");
    execFileSync(tool("python"), ["-m", "venv", "--without-pip", bare]);
    code.configureWorkspace({ "causelog.python": path.join(bare, "bin/python") });
    await open("algorithm2.pl");
    await clickLens();
    await shows(
      code.page.locator(".monaco-dialog-box"),
      /bare\/bin\/python -m pip install matplotlib.*pgmpy/,
    );
    await code.screenshot("comparison-libraries");
  });
});
