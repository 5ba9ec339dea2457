import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { EVERYWHERE, eventually, missing, shows, useVsCode } from "./vscode.mjs";

describe("the VSIX in a real VS Code", { skip: missing }, () => {
  const code = useVsCode();

  // This comes first, while no earlier window has a worker.
  it("marks old hints during a long analysis, which can be cancelled", async () => {
    await code.openTrade();
    code.signal("spawn_main", "SIGSTOP");
    await code.typeAtTheEnd(" ");
    await code.hintsBecome(
      ...["undetermined", EVERYWHERE, "verified"].map((s) => `${s} (out of date)`),
    );
    await code.statusBarShows(/Analysing: trade\.pl/);
    await code.lensesShow(/out of date/);
    await code.screenshot("out-of-date");
    await code.page.locator(".statusbar-item", { hasText: "Causelog: analysing" }).click();
    await code.hintsBecome("unknown", "unknown", "unknown");
    await code.lensesShow(/Causelog: unknown, because the analysis was cancelled/);
    await code.screenshot("cancelled");
  });

  it("verifies the trade program once a second producer is typed", async () => {
    await code.openTrade();
    await code.statusBarShows(/Causelog: undetermined/);
    await code.hoverShows("0.6::imp", /undetermined.*imp\(c1,c2\).*Assumed/s);
    await code.screenshot("hover");

    await code.typeAtTheEnd("prod(c3,p).");
    await code.hintsBecome(EVERYWHERE, EVERYWHERE, "verified");
    await code.statusBarShows(/Causelog: verified/);
    assert.equal(await code.page.locator(".tab.dirty").count(), 1);
    await code.hoverShows("0.5::grows", /Predicate grows\/1: random.*verified/s, { x: 60 });
    await code.screenshot("verified");
  });

  it("opens an explanation from a lens, and keeps it current", async () => {
    await code.openTrade();
    await code.page.locator(".codelens-decoration a", { hasText: /^0.of/ }).click();
    const pageShows = (pattern) => shows(code.webview.locator("body"), pattern);
    await pageShows(/imp.*Clause: undetermined/s);
    await code.command("View: Focus First Editor Group");
    await code.statusBarShows(/Causelog: undetermined/);
    await code.page.mouse.move(0, 0);
    await code.screenshot("trade", { isInDocs: true });
    await code.typeAtTheEnd("prod(c3,p).");
    await pageShows(/Clause: verified/);
    await code.page.locator(".statusbar-item", { hasText: /Causelog: verified/ }).click();
    await pageShows(/Program: verified/);
    await code.lensesShow(/Causelog: verified/);
    await code.screenshot("program");
  });

  it("shows a syntax error and applies its quick fix", async () => {
    await code.open("broken.plp", "0.5::a\n0.5::b :- a.\n");
    await code.page.locator(".squiggly-error").waitFor({ state: "attached" });
    await code.statusBarShows(/Causelog: blocked/);
    const askForFixes = async () => {
      await code.press("Escape");
      await code.command("Go to Next Problem (Error, Warning, Info)");
      await code.press("Control+.");
    };
    await code.withPopup(".action-widget .action", askForFixes, async (fixes, soon) => {
      await fixes.first().waitFor(soon);
      await code.screenshot("quick-fix");
      await fixes.first().waitFor(soon);
      await code.press("Enter");
    });
    await code.hintsBecome("undetermined");
  });

  it("applies settings at once, and restarts on request", async () => {
    await code.openTrade();
    code.configureWorkspace({ "causelog.inlayHints": false, "causelog.clauseLenses": false });
    await code.hintsBecome();
    await eventually(async () => assert.equal((await code.lenses()).length, 1));

    await code.command("Causelog: Restart Server");
    await code.command("Causelog: Show Log");
    const starts = code.page.locator(".panel .view-line", { hasText: /Starting\sthe\sserver/ });
    await eventually(async () => assert.equal(await starts.count(), 2));
    await code.command("View: Focus First Editor Group");
    await code.statusBarShows(/Causelog: undetermined/);
    await code.lensesShow(/^Causelog: undetermined[^,]*$/);
    assert.deepEqual(await code.hints(), []);
    await code.screenshot("log");
  });

  it("opens the rival of an undetermined clause as a diff", async () => {
    await code.openTrade();
    await code.page.locator(".codelens-decoration a", { hasText: /Show.a.rival/ }).click();
    await shows(
      code.page.locator(".monaco-diff-editor .editor.modified"),
      /predicts 0\.18.*::need.*:- .*imp/,
    );
    await shows(code.page.locator(".tab.active"), /imp\(c1,c2\) → need\(c1,p\)/);
    await code.screenshots("rival");
    await code.screenshot("rival", { isInDocs: true });
  });

  it("shows the probability of a query as it is typed", async () => {
    await code.open("wet.plp", "0.3::rain.\n0.5::wet :- rain.\nquery(wet).\n");
    await code.hintsBecome("undetermined", "0.15");
    await code.typeAtTheEnd("do(rain).");
    await code.hintsBecome("undetermined", "0.5, unverified");
    await code.hoverShows("query(wet)", /P\(wet \| do\(rain\)\) = 0\.5/);
    await code.screenshot("query");
  });

  it("leads from a diagnostic to its manual page", async () => {
    await code.open("wrong.plp", "1.5::a.\n");
    await code.page.locator(".squiggly-error").waitFor({ state: "attached" });
    await code.hoverShows("1.5::a", /probability/, { link: "invalid-probability" });
    await shows(code.webview.locator("body"), /invalid-probability.*Why it matters/);
  });

  it("renames a predicate, and completes its new name", async () => {
    await code.openTrade();
    await code.rename("0.5::grows", "thrives");
    await shows(code.line("0.7::live"), /:- thrives\(C\)/);
    await code.typeAtTheEnd("0.1::rich :- thr");
    await code.page.locator(".suggest-widget .monaco-list-row", { hasText: "thrives/1" }).click();
    await shows(code.line("0.1::rich"), /:- thrives\(/);
  });
});
