// A day's work with several files: claiming them, and keeping what is shown about each true.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { eventually, missing, shows, useVsCode } from "./vscode.mjs";

const RULES = "0.3::a.\n0.3::c.\n0.5::b :- a.\n";
const LEARNED = "[(smokes(A):0.46;'':0.54:-friend(A,B),stress(B))].\n";
const CHAIN = "0.3::s(X) :- p(X).\n0.3::s(X) :- f(X,Y), s(Y).\np(a). p(b). f(a,b).\n";

describe("files and verdicts", { skip: missing }, () => {
  const code = useVsCode();

  it("claims a new .pl file as it is typed, and keeps the status bar steady", async () => {
    await code.open("model.pl", "");
    await code.statusBarShows(/Perl/);
    await code.typeAtTheEnd("0.3::rain. 0.5::wet :- rain.");
    await code.hintsBecome("undetermined");
    await code.statusBarShows(/Causelog: undetermined/);
    await code.screenshots("typed");

    const item = code.page.locator(".statusbar-item", { hasText: "Causelog" });
    await item.evaluate((element) => {
      window.labels = new Set();
      new MutationObserver(() => window.labels.add(element.textContent.trim())).observe(element, {
        subtree: true,
        childList: true,
        characterData: true,
      });
    });
    await code.page.keyboard.type(" 0.1::wet.");
    // Until the extension hears of the typing, the old icon would pass for the new one.
    await eventually(async () => assert.ok(await code.page.evaluate(() => window.labels.size)));
    await code.hintsBecome("undetermined");
    await item.locator(".codicon-arrow-swap").waitFor();
    const labels = await code.page.evaluate(() => [...window.labels]);
    assert.ok(labels.includes("Causelog: undetermined"), labels.join());
    assert.ok(!labels.includes("Causelog: blocked"), labels.join());
  });

  it("keeps a main file current as its rules change, and marks them as judged alone", async () => {
    code.write("rules.pl", RULES);
    code.write("facts.pl", "t(1).\n");
    await code.open("main.pl", ":- consult(rules).\n:- consult(facts).\n");
    await code.lensesShow(/Causelog: undetermined/);
    await code.switchTo("facts.pl");
    await code.statusBarShows(/judged alone.*ProbLog/);
    await code.screenshots("facts");
    await code.switchTo("rules.pl");
    await code.lensesShow(/Causelog: undetermined.*judged alone,Open main\.pl/);
    await code.typeAtTheEnd("0.4::b :- c.");
    await code.lensesShow(/Causelog: verified/);
    await code.screenshots("library");

    // One click leaves the focus in the Explorer, and VS Code then keeps the tab's old lenses.
    await code.explorerItem("main.pl").click();
    await code.lensesShow(/^Causelog: verified[^,]*$/);
    await code.page.locator(".tab", { hasText: "facts.pl" }).click({ button: "middle" });
    code.write("facts.pl", "0.2::d.\n0.5::e :- d.\n");
    await code.statusBarShows(/Causelog: undetermined/);
  });

  it("claims a learner's list, and attaches its input", async () => {
    code.write("input.pl", "friend(ann,bob).\nstress(bob).\n");
    await code.open("learned.pl", LEARNED);
    await code.statusBarShows(/Causelog: no causal claims/);
    await code.fixesAt("friend", /^Attach input\.pl.*Attach a data file/, {
      screenshot: "learner",
      take: true,
    });
    await shows(code.line("causelog:"), /data input\.pl/);
    await code.command("Causelog: Attach Data");
    await code.pick("Attach facts", "alarm.pl");
    await code.line(/data.alarm\.pl/).waitFor();
  });

  it("keeps an explanation on its clause through edits and a reload", async () => {
    code.configureWorkspace({ "files.autoSave": "afterDelay" });
    await code.openTrade();
    await code.page.locator(".codelens-decoration a", { hasText: /^0.of/ }).click();
    await code.pageShows(/^trade\.pl, line 7 0\.6::imp.*Clause: undetermined/);
    await code.line("0.6::imp").click({ position: { x: 1, y: 8 } });
    await code.page.keyboard.insertText("0.1::debt(C) :- corrupt(C).\n");
    await code.pageShows(/^trade\.pl, line 8 0\.6::imp.*Clause: undetermined/);
    await code.press("ArrowRight", "ArrowRight");
    await code.page.keyboard.type("5");
    await code.pageShows(/^trade\.pl, line 8 0\.56::imp.*Clause: undetermined/);
    // A tab that saves itself is never marked as dirty, so only the disk shows when it is done.
    const saved = () => readFileSync(path.join(code.folder, "trade.pl"), "utf8");
    await eventually(() => assert.match(saved(), /0\.56::imp/));
    await code.reload();
    await code.pageShows(/^trade\.pl, line 8 0\.56::imp.*Clause: undetermined/);
    assert.match(await code.tabs(), /Explanation of trade\.pl/);
    await code.screenshots("explanation");
  });

  it("marks the clause that closes a cycle, and offers an open clause's fix first", async () => {
    code.write("chain.plp", CHAIN);
    await code.open("loop.plp", "0.3::a.\n0.5::b :- a.\n0.5::c :- \\+b.\n0.5::d :- c.\n");
    await code.statusBarShows(/Causelog: undetermined/);
    await code.typeAtTheEnd("0.5::a :- d.");
    await code.command("View: Focus Problems (Errors, Warnings, Infos)");
    await code.command("View: Toggle Maximized Panel");
    await shows(code.page.locator(".markers-panel"), /\\\+b → c.*negative-cycle.*\[Ln 5,/);
    await code.command("View: Toggle Maximized Panel");
    await eventually(async () =>
      assert.equal(await code.page.locator(".squiggly-error").count(), 4),
    );
    await code.screenshots("cycle");

    await code.switchTo("chain.plp");
    await code.hintsBecome("undetermined");
    await code.fixesAt("s(Y)", /^(?!Require).*Show a rival.*Require/, { screenshot: "own-fix" });
  });

  it("opens a rival without runs of blank lines", async () => {
    const table = "0.8::wet :- rain.\n\n0.1::wet :- \\+rain.\n\n";
    await code.open("wet.plp", `0.3::rain.\n\n${table}query(wet).\n`);
    await code.page.locator(".codelens-decoration a", { hasText: /Show.a.rival/ }).click();
    const rival = code.page.locator(
      ".monaco-diff-editor .editor.modified .view-lines:not(.line-delete)",
    );
    await shows(rival, /::rain :- .*wet/);
    const lines = await rival.locator(".view-line").allTextContents();
    assert.doesNotMatch(lines.map((line) => line.trim()).join("\n"), /\n\n\n/);
    await code.screenshots("tidy-rival");
  });
});
