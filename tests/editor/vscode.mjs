// A real VS Code with the VSIX installed: code-server, driven through Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { chromium } from "playwright-core";
import { ROOT, which } from "../../scripts/run.mjs";
import { vsixPath } from "../../scripts/vsix.mjs";

const CODE_SERVER = process.env.CAUSELOG_CODE_SERVER || which("code-server");
const CHROMIUM = process.env.CAUSELOG_CHROMIUM || which("chromium") || which("chromium-browser");
// Only a hang reaches this.
const PATIENCE_MS = 120_000;
const POPUP_MS = 4_000;

const SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.wordWrap": "on",
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "window.autoDetectColorScheme": true,
  "workbench.activityBar.location": "hidden",
  "workbench.preferredDarkColorTheme": "Dark Modern",
  "workbench.preferredLightColorTheme": "Light Modern",
  "workbench.reduceMotion": "on",
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Why these tests cannot run here, or false. */
export const missing =
  (!CODE_SERVER && "code-server is not on PATH, and CAUSELOG_CODE_SERVER is not set") ||
  (!CHROMIUM && "chromium is not on PATH, and CAUSELOG_CHROMIUM is not set");

export const EVERYWHERE = "verified on every database";

/** One VS Code for the enclosing suite, with a new workspace for each test. */
export function useVsCode({ asksForTrust = false } = {}) {
  const code = new VsCode();
  before(() => code.start(asksForTrust));
  after(() => code.stop());
  beforeEach(() => code.newWorkspace());
  afterEach((test) => test.passed || code.describeFailure(test));
  return code;
}

class VsCode {
  async start(asksForTrust) {
    this.home = mkdtempSync(path.join(tmpdir(), "causelog-vscode-"));
    writeSettings(path.join(this.home, "data/User"), SETTINGS);
    const [program, ...args] = [
      ...codeServerCommand(),
      `--user-data-dir=${this.home}/data`,
      `--extensions-dir=${this.home}/extensions`,
      "--disable-telemetry",
      "--disable-update-check",
    ];
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
    for (const kind of ["CONFIG", "DATA", "CACHE"]) env[`XDG_${kind}_HOME`] = `${this.home}/xdg`;
    execFileSync(program, [...args, "--install-extension", vsixPath()], { env });
    args.push("--bind-addr=127.0.0.1:0", "--auth=none", "--disable-proxy");
    if (!asksForTrust) args.push("--disable-workspace-trust");
    // A process group of its own lets stop() end everything that it starts.
    this.server = spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    this.address = await listeningAddress(this.server);
    this.browser = await chromium.launch({
      executablePath: CHROMIUM,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    });
    // The windows share it, so that only the first has to fetch and compile VS Code.
    this.context = await this.browser.newContext({
      deviceScaleFactor: process.env.CAUSELOG_UPDATE_SCREENSHOTS ? 1.5 : 1,
      colorScheme: "dark",
    });
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** A fresh copy of the examples, since VS Code brings back a folder's unsaved text. */
  newWorkspace() {
    this.folder = path.join(mkdtempSync(path.join(this.home, "workspace-")), "examples");
    cpSync(path.join(ROOT, "examples"), this.folder, { recursive: true });
    this.configureWorkspace({});
  }

  configureWorkspace(settings) {
    writeSettings(path.join(this.folder, ".vscode"), settings);
  }

  /** Signals the Python processes of this VS Code whose command line fits a pattern. */
  signal(pattern, signal) {
    const table = execFileSync("ps", ["-Aww", "-o", "pid=,pgid=,args="], { encoding: "utf8" });
    const found = [
      ...table.matchAll(new RegExp(`^ *(\\d+) +${this.server.pid} .*${pattern}`, "gm")),
    ];
    assert.notEqual(found.length, 0);
    for (const [, pid] of found) process.kill(Number(pid), signal);
  }

  /** Opens a new window on a file of the workspace, which is first written if text is given. */
  async open(name, text, { height = 600, where = { folder: this.folder } } = {}) {
    const file = path.join(this.folder, name);
    if (text !== undefined) writeFileSync(file, text);
    await this.page?.close();
    this.page = await this.context.newPage();
    await this.page.setViewportSize({ width: 1440, height });
    this.page.setDefaultTimeout(PATIENCE_MS);
    const payload = JSON.stringify([["openFile", `vscode-remote://${this.address}${file}`]]);
    await this.page.goto(`http://${this.address}/?${new URLSearchParams({ ...where, payload })}`);
    await this.page.locator(".view-line").first().waitFor();
  }

  write(name, text) {
    writeFileSync(path.join(this.folder, name), text);
  }

  /** Opens a file in the same window, with a double click in the Explorer. */
  async switchTo(name) {
    await this.explorerItem(name).dblclick();
    await this.page.locator(".tab.active", { hasText: name }).first().waitFor();
  }

  explorerItem(name) {
    return this.page.locator(".explorer-item").getByText(name, { exact: true });
  }

  async reload() {
    // The address would open its file again, over the tabs that come back.
    await this.page.evaluate(() => {
      const address = new URL(location.href);
      address.searchParams.delete("payload");
      history.replaceState(null, "", address);
    });
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    await this.page.locator(".view-line").first().waitFor();
  }

  /** Use this for every key that has a binding, in place of the page's own keyboard. */
  async press(...keys) {
    for (const key of keys) {
      // VS Code notes a loss of focus in a timer, and until then binds keys to the old widget.
      await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
      await this.page.keyboard.press(key);
    }
  }

  async command(title) {
    await this.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    // Rows are reused, so one without a highlight is about to hold another command.
    await this.page
      .locator(".quick-input-list .monaco-list-row:has(.highlight)", { hasText: title })
      .first()
      .click();
  }

  async openTrade(options) {
    await this.open("trade.pl", undefined, options);
    await this.hintsBecome("undetermined", EVERYWHERE, "verified");
    await this.command("View: Toggle Primary Side Bar Visibility");
    await this.lensesShow(/Causelog: undetermined.*0 of \d edges forced/);
  }

  async typeAtTheEnd(text) {
    await this.command("View: Focus First Editor Group");
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    await this.press("Control+End");
    await this.page.keyboard.type(text);
  }

  /** Opens the quick fixes at a piece of text until their titles fit, and can take the first. */
  fixesAt(text, pattern, { screenshot, take = false } = {}) {
    const ask = async () => {
      await this.press("Escape");
      await this.page.mouse.click(...(await this.line(text).evaluate(startOf, text)));
      await this.press("Control+.");
    };
    return this.withPopup(".action-widget .action", ask, async (fixes, soon) => {
      await fixes.first().waitFor(soon);
      assert.match((await fixes.allInnerTexts()).map(tidy).join(" | "), pattern);
      if (screenshot) await this.screenshots(screenshot);
      await fixes.first().waitFor(soon);
      await this.press(take ? "Enter" : "Escape");
    });
  }

  /** Renames the head of the clause that starts with this text. */
  async rename(start, name) {
    await this.line(start).click({ position: { x: 60, y: 8 } });
    await this.press("F2");
    const input = this.page.locator(".rename-input");
    await eventually(async () => assert.equal(await input.inputValue(), start.split("::")[1]));
    await input.fill(name);
    await this.press("Enter");
  }

  /** Chooses a row of the list that a command has opened. */
  async pick(title, label) {
    await this.page.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.page.locator(".quick-input-list").getByText(label, { exact: true }).click();
  }

  /** The page inside the only webview. */
  get webview() {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  /** Waits until one of the webviews has this text. */
  pageShows(pattern) {
    return eventually(async () => {
      const inner = this.page.frames().filter((frame) => frame.parentFrame()?.parentFrame());
      const texts = await Promise.all(inner.map((frame) => frame.locator("body").innerText()));
      assert.ok(
        texts.some((text) => pattern.test(tidy(text))),
        texts.join("\n"),
      );
    });
  }

  hintsBecome(...hints) {
    return eventually(async () => assert.deepEqual(await this.hints(), hints));
  }

  lensesShow(pattern) {
    return eventually(async () => assert.match((await this.lenses()).join(), pattern));
  }

  statusBarShows(pattern) {
    return shows(this.page.locator(".statusbar"), pattern);
  }

  line(text) {
    return this.page.locator(".view-line", { hasText: text }).first();
  }

  /** The titles of the tabs, with a bar between editor groups. */
  async tabs() {
    const titles = (groups) =>
      groups.map((group) => [...group.querySelectorAll(".tab")].map((tab) => tab.textContent));
    const groups = await this.page.locator(".editor-group-container").evaluateAll(titles);
    return groups.map((tabs) => tabs.join(", ")).join(" | ");
  }

  async hints() {
    return this.#fromTopToBottom('.view-line span[class*="dyn-rule"]');
  }

  async lenses() {
    return this.#fromTopToBottom(".codelens-decoration a");
  }

  /** Opens a pop-up and uses it, again if need be: a line that moves meanwhile closes it. */
  withPopup(selector, open, use) {
    return eventually(async () => {
      await open();
      await use(this.page.locator(selector), { timeout: POPUP_MS });
    });
  }

  /** Rests the mouse on the start of a line until the hover says this, and can click its link. */
  hoverShows(text, pattern, { x = 8, link } = {}) {
    const rest = async () => {
      await this.page.mouse.move(0, 0);
      await this.line(text).hover({ position: { x, y: 8 } });
    };
    return this.withPopup(".monaco-hover:not(.hidden)", rest, async (hover, soon) => {
      await hover.filter({ hasText: pattern }).waitFor(soon);
      if (link) await hover.locator("a", { hasText: link }).click(soon);
    });
  }

  /** Saves a picture of the window in dist/screenshots, for a person to look at. */
  async screenshot(name, { isInDocs = false } = {}) {
    const file = path.join(ROOT, "dist/screenshots", `${name}.png`);
    await this.page.screenshot({ path: file, animations: "disabled" });
    if (isInDocs && process.env.CAUSELOG_UPDATE_SCREENSHOTS) {
      cpSync(file, path.join(ROOT, "docs/images", `${name}.png`));
    }
  }

  async useTheme(colorScheme) {
    await this.page.emulateMedia({ colorScheme });
    await this.page
      .locator(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`)
      .waitFor();
    if ((await this.page.locator("iframe.webview.ready").count()) === 1) {
      await this.webview.locator(`body.vscode-${colorScheme}`).waitFor();
    }
  }

  /** One in each theme. */
  async screenshots(name) {
    for (const theme of ["light", "dark"]) {
      await this.useTheme(theme);
      await this.screenshot(`${name}-${theme}`);
    }
  }

  /** A log may be all that is kept of a run, so it gets the window's text. */
  async describeFailure(test) {
    if (!this.page) return;
    await this.screenshot(`failed-${test.name.replace(/\W+/g, "-")}`);
    const texts = await this.page.locator(".monaco-workbench").allInnerTexts();
    console.log(`Tabs: ${await this.tabs()}\nWindow: ${tidy(texts.join())}`);
  }

  // The editor keeps lines in the page in any order.
  async #fromTopToBottom(selector) {
    const rows = await this.page
      .locator(selector)
      .evaluateAll((nodes) => nodes.map((n) => [n.getBoundingClientRect().top, n.textContent]));
    return rows
      .sort(([a], [b]) => a - b)
      .map(([, text]) => tidy(text))
      .filter(Boolean);
  }
}

/** Repeats a check until it passes, since the editor draws in its own time. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}

export function shows(locator, pattern) {
  return eventually(async () => assert.match(tidy(await locator.innerText()), pattern));
}

/** Runs in the page: the point just inside a piece of a line, which may span several tokens. */
function startOf(line, text) {
  let offset = line.textContent.indexOf(text) + 1;
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  while (offset > walker.nextNode().length) offset -= walker.currentNode.length;
  const range = document.createRange();
  range.setStart(walker.currentNode, offset);
  const { x, y, height } = range.getBoundingClientRect();
  return [x, y + height / 2];
}

function writeSettings(folder, settings) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, "settings.json"), JSON.stringify(settings));
}

function tidy(text) {
  return text.replace(/\s+/g, " ").trim();
}

/** conda's wrapper script takes Node from PATH, which may be too old for VS Code. */
function codeServerCommand() {
  const prefix = path.join(realpathSync(CODE_SERVER), "../..");
  const entry = path.join(prefix, "share/code-server/out/node/entry.js");
  return existsSync(entry) ? [path.join(prefix, "bin/node"), entry] : [CODE_SERVER];
}

function listeningAddress(server) {
  return new Promise((resolve, reject) => {
    let log = "";
    const read = (chunk) => {
      log += chunk;
      const address = /listening on http:\/\/([\d.:]+)\//.exec(log)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    server.on("exit", () => reject(new Error(`code-server ended:\n${log}`)));
  });
}
