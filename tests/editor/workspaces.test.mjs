import assert from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { tool } from "../../scripts/install.mjs";
import { EVERYWHERE, eventually, missing, shows, useVsCode } from "./vscode.mjs";

describe("the first minute", { skip: missing }, () => {
  const code = useVsCode();

  // This comes first, while no earlier window has a server.
  it("restarts a crashed server, and the graph carries on", async () => {
    await code.openTrade();
    await code.command("Causelog: Show Graph");
    await code.webview.locator(".node").first().waitFor();
    code.signal("launch.py server", "SIGKILL");
    await code.typeAtTheEnd("prod(c3,p).");
    await code.hintsBecome(EVERYWHERE, EVERYWHERE, "verified");
    await eventually(async () =>
      assert.equal(await code.webview.locator(".edge.forced").count(), 12),
    );
  });

  it("completes each step of the walkthrough, and keeps the program readable", async () => {
    await code.open("notes.txt", "Nothing here yet.", { height: 900 });
    await code.command("View: Toggle Primary Side Bar Visibility");
    await code.command("Welcome: Open Walkthrough...");
    await code.page.locator(".quick-input-list").getByText("Get Started with Causelog").click();
    // A click would wait for the walkthrough to slide in, and a quick user does not.
    await code.page.getByRole("button", { name: "Open the Example" }).dispatchEvent("click");
    await code.hintsBecome("undetermined", EVERYWHERE, "verified");
    assert.match(await code.tabs(), /^notes\.txt, Welcome \| [^|]*Untitled-1$/);
    await code.page.getByText("Look at its graph").first().click();
    await code.page.getByRole("button", { name: "Show the Graph" }).click();
    // The walkthrough has a webview too.
    await eventually(async () => {
      const counts = await Promise.all(code.page.frames().map((f) => f.locator(".edge").count()));
      assert.ok(counts.includes(8));
    });
    await code.line("0.6::imp").waitFor();
    const { width } = await code.page
      .locator(".editor-instance .monaco-editor")
      .first()
      .boundingBox();
    assert.ok(width > 600, `the program is ${width} pixels wide`);
    await code.page.getByText("Settle the open clause").first().click();
    await code.line("0.6::imp").click({ position: { x: 20, y: 8 } });
    await code.press("Control+End");
    await code.page.keyboard.type("prod(c3,p).");
    const done = code.page.locator(".getting-started-step .complete");
    await eventually(async () => assert.equal(await done.count(), 3));
    await code.lensesShow(/^(?!.*rival).*forced/);
    await code.screenshots("walkthrough");
  });

  it("reads a data file beside its program in a multi-root workspace", async () => {
    const second = path.join(code.folder, "../second");
    mkdirSync(second);
    writeFileSync(path.join(code.folder, "facts.pl"), "t(1).");
    writeFileSync(path.join(second, "facts.pl"), "t(1). t(2).");
    const workspace = path.join(code.folder, "../both.code-workspace");
    writeFileSync(
      workspace,
      JSON.stringify({ folders: [{ path: "examples" }, { path: "second" }] }),
    );
    const program = ":- consult(facts).\n0.5::a(X) :- t(X).\n0.5::b :- a(_).\n";
    await code.open("../second/main.pl", program, { where: { workspace } });
    await code.lensesShow(/Causelog: verified · 2 of 2 edges/);
  });

  it("says when Python is missing, and its button mends the setting", async () => {
    code.configureWorkspace({ "causelog.python": "./no-such-python" });
    await code.open("trade.pl");
    await code.statusBarShows(/Causelog: not running/);
    await code.screenshot("no-python");
    await code.page.getByRole("button", { name: "Choose Python" }).click();
    const input = code.page.locator(".quick-input-box input");
    await eventually(async () => assert.match(await input.inputValue(), /\/$/));
    // The dialog lists folders in its own time, rewriting its input and ignoring Enter meanwhile.
    await eventually(async () => {
      if (await input.isVisible()) {
        await input.fill(tool("python"));
        await code.page.waitForTimeout(1500);
        assert.equal(await input.inputValue(), tool("python"));
        await input.press("Enter");
        await input.waitFor({ state: "hidden", timeout: 3000 });
      }
    });
    await code.statusBarShows(/Causelog: undetermined/);
  });

  it("refuses an interpreter that cannot load the libraries, and says why", async () => {
    // Compiled modules fail to load here as they do on another architecture.
    const start = [
      "import importlib.machinery as m, runpy, sys",
      "m.ExtensionFileLoader.create_module = (lambda own: lambda loader, spec: own(loader, spec)" +
        " if 'numpy' not in spec.name else __import__('another_architecture'))" +
        "(m.ExtensionFileLoader.create_module)",
      "sys.argv = sys.argv[3:]",
      "runpy.run_path(sys.argv[0], run_name='__main__')",
    ].join("; ");
    const python = path.join(code.folder, "python");
    writeFileSync(python, `#!/bin/sh\nexec '${tool("python")}' -I -S -c "${start}" "$@"\n`, {
      mode: 0o755,
    });
    code.configureWorkspace({ "causelog.python": python });
    await code.open("trade.pl");
    await shows(
      code.page.locator(".notification-toast"),
      /Python 3\.14.*cannot load.*architecture/,
    );
    await code.statusBarShows(/Causelog: not running/);
    await code.screenshots("wrong-architecture");
  });
});

describe("an untrusted workspace", { skip: missing }, () => {
  const code = useVsCode({ asksForTrust: true });

  it("is analysed, but cannot choose the interpreter", async () => {
    const trace = path.join(code.folder, "was-run");
    writeFileSync(path.join(code.folder, "python"), `#!/bin/sh\ntouch '${trace}'\n`, {
      mode: 0o755,
    });
    code.configureWorkspace({ "causelog.python": path.join(code.folder, "python") });
    await code.open("trade.pl");
    await shows(code.page.locator(".statusbar"), /Restricted Mode.*Causelog: undetermined/);
    assert.equal(existsSync(trace), false);
  });
});
