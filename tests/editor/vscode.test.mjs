import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import path from "node:path";
import { after, before, beforeEach, describe, it } from "node:test";
import { ROOT } from "../../scripts/run.mjs";
import { eventually, missing, VsCode } from "./vscode.mjs";

describe("the VSIX in a real VS Code", { skip: missing }, () => {
  let code;
  before(() => {
    code = new VsCode();
    return code.start();
  });
  after(() => code.stop());
  beforeEach(() => code.newWorkspace());

  const hintsBecome = (...hints) =>
    eventually(async () => assert.deepEqual(await code.hints(), hints));
  const lensesShow = (pattern) =>
    eventually(async () => assert.match((await code.lenses()).join(), pattern));
  const statusBarShows = (pattern) =>
    eventually(async () => assert.match(await code.statusBar(), pattern));

  async function openTrade() {
    await code.open("trade.pl");
    await hintsBecome("undetermined", "verified", "verified");
    await code.command("View: Toggle Primary Side Bar Visibility");
    await lensesShow(/Causelog: undetermined.*0 of \d edges forced/);
  }

  async function typeAtTheEnd(text) {
    await code.command("View: Focus First Editor Group");
    await code.page.keyboard.press("Control+End");
    await code.page.keyboard.type(text);
  }

  // This comes first, while no earlier window has a worker.
  it("marks old hints during a long analysis, which can be cancelled", async () => {
    await openTrade();
    code.freezeWorker();
    await typeAtTheEnd(" ");
    await hintsBecome(...["undetermined", "verified", "verified"].map((s) => `${s} (out of date)`));
    await statusBarShows(/Analysing: trade\.pl/);
    await lensesShow(/out of date/);
    await code.screenshot("out-of-date");
    await code.page.locator(".statusbar-item", { hasText: "Causelog: analysing" }).click();
    await hintsBecome("unknown", "unknown", "unknown");
    await lensesShow(/Causelog: unknown, because the analysis was cancelled/);
    await code.screenshot("cancelled");
  });

  it("verifies the trade program once a second producer is typed", async () => {
    await openTrade();
    await statusBarShows(/Causelog: undetermined/);
    assert.match(await code.hover("0.6::imp"), /undetermined.*imp\(c1,c2\).*Assumed/);
    await code.screenshot("hover");

    await typeAtTheEnd("prod(c3,p).");
    await hintsBecome("verified", "verified", "verified");
    await statusBarShows(/Causelog: (directions )?verified/);
    assert.equal(await code.page.locator(".tab.dirty").count(), 1);
    assert.match(await code.hover("0.5::grows", 60), /Predicate grows\/1: random.*verified/);
    await code.screenshot("verified");
  });

  it("opens an explanation from a lens, and keeps it current", async () => {
    await openTrade();
    await code.page.locator(".codelens-decoration a", { hasText: /^0.of/ }).click();
    const page = code.page
      .frameLocator("iframe.webview.ready")
      .frameLocator("#active-frame")
      .locator("body");
    const pageShows = (pattern) =>
      eventually(async () => assert.match(await page.innerText(), pattern));
    await pageShows(/imp.*Clause: undetermined/s);
    await code.command("View: Focus First Editor Group");
    await statusBarShows(/Causelog: undetermined/);
    await code.page.mouse.move(0, 0);
    const picture = await code.screenshot("explanation");
    if (process.env.CAUSELOG_UPDATE_SCREENSHOTS) {
      cpSync(picture, path.join(ROOT, "docs/images/trade.png"));
    }
    await typeAtTheEnd("prod(c3,p).");
    await pageShows(/Clause: verified/);
    await code.page
      .locator(".statusbar-item", { hasText: /Causelog: (directions )?verified/ })
      .click();
    await pageShows(/Program: (directions )?verified/);
    await lensesShow(/Causelog: (directions )?verified/);
    await code.screenshot("program");
  });

  it("shows a syntax error and applies its quick fix", async () => {
    await code.open("broken.plp", "0.5::a\n0.5::b :- a.\n");
    await code.page.locator(".squiggly-error").waitFor({ state: "attached" });
    await statusBarShows(/Causelog: blocked/);
    await code.command("Go to Next Problem (Error, Warning, Info)");
    await code.page.keyboard.press("Control+.");
    await code.page.locator(".action-widget .monaco-list-row.action").first().waitFor();
    await code.screenshot("quick-fix");
    await code.page.keyboard.press("Enter");
    await hintsBecome("undetermined");
  });

  it("applies settings at once, and restarts on request", async () => {
    await openTrade();
    code.configureWorkspace({ "causelog.inlayHints": false, "causelog.clauseLenses": false });
    await hintsBecome();
    await eventually(async () => assert.equal((await code.lenses()).length, 1));

    await code.command("Causelog: Restart Server");
    await code.command("Causelog: Show Log");
    const starts = code.page.locator(".panel .view-line", { hasText: /Starting\sthe\sserver/ });
    await eventually(async () => assert.equal(await starts.count(), 2));
    await code.command("View: Focus First Editor Group");
    await statusBarShows(/Causelog: undetermined/);
    await lensesShow(/^Causelog: undetermined[^,]*$/);
    assert.deepEqual(await code.hints(), []);
    await code.screenshot("log");
  });

  it("says when Python is missing, and starts once the setting is mended", async () => {
    code.configureWorkspace({ "causelog.python": "./no-such-python" });
    await code.open("trade.pl");
    await code.page.getByRole("button", { name: "Choose Python" }).waitFor();
    await statusBarShows(/Causelog: not running/);
    await code.screenshot("no-python");
    code.configureWorkspace({});
    await statusBarShows(/Causelog: undetermined/);
  });
});
