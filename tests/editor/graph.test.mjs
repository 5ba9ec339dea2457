import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually, missing, shows, useVsCode } from "./vscode.mjs";

const TALL = { height: 720 };
const MARKUP = "'<img src=x> [run](command:a) & <b>x</b>'";
const FAULTS = `0.3::genes. 0.4::smokes. 0.1::cancer.
0.5::smokes :- genes.
0.3::cancer :- smokes.
0.2::cancer :- genes.

0.2::ill(X) :- meets(X,_).
0.6::ill(X) :- ill(Y), meets(X,Y).
meets(ann,bob). meets(bob,cat). meets(cat,ann). meets(dan,cat).
`;
const WEATHER = `0.5::sky(blue); 0.3::sky(grey); 0.2::sky('black as night').
0.4::sprinkler.
0.1::cold.
0.5::rain :- sky(grey).
0.9::rain :- sky('black as night').
damp :- rain.
damp :- sprinkler.
0.7::slippery :- damp.
do(sprinkler).
evidence(cold, false).
`;

describe("the graph view", { skip: missing }, () => {
  const code = useVsCode();
  const find = (selector) => code.webview.locator(selector);
  const node = (name) => find(`.node[aria-label^=${JSON.stringify(name)}]`);
  const edge = (cause, effect) => find(`.edge[aria-label^="${cause} → ${effect}:"]`);
  const clickButton = (name) => code.webview.getByRole("button", { name, exact: true }).click();
  const counts = (selector, count) =>
    eventually(async () => assert.equal(await find(selector).count(), count));
  const says = (name, caption) =>
    eventually(async () =>
      assert.equal(await node(name).getAttribute("aria-label"), `${name} ${caption}`),
    );

  async function showGraph() {
    await code.page.locator('.editor-actions [aria-label^="Show Graph"]').click();
    // The new tab opens under the mouse, and its tooltip would cover the view's buttons.
    await code.page.mouse.move(0, 0);
    await find(".node").first().waitFor();
  }

  async function openWithGraph(text) {
    await code.open("program.plp", text, TALL);
    await code.statusBarShows(/Causelog: (?!analysing)/);
    await code.command("View: Toggle Primary Side Bar Visibility");
    await showGraph();
  }

  async function exportSvg(name) {
    await clickButton("Export SVG");
    const input = code.page.locator(".quick-input-box input");
    await eventually(async () => assert.match(await input.inputValue(), /\.svg$/));
    await code.page.locator(".quick-input-action", { hasText: "OK" }).click();
    return eventually(() => {
      const text = readFileSync(path.join(code.folder, name), "utf8");
      assert.match(text, /<\/svg>$/);
      return text;
    });
  }

  it("navigates in both directions, and follows the text", async () => {
    await code.openTrade(TALL);
    await showGraph();
    await counts(".edge.reversible", 3);
    await code.line("0.7::live").click({ position: { x: 20, y: 8 } });
    await counts(".edge.at-cursor", 2);
    await counts('.edge.at-cursor[aria-label*="→ live(c2)"]', 2);

    await edge("need(c1,p)", "imp(c1,c2)").locator(".head").first().click();
    await shows(code.page.locator(".active-line-number"), /^7$/);
    await shows(find(".details"), /reversible.*trade\.pl:7.*gives the same distribution/);
    await counts(".edge.at-cursor", 3);
    await says("imp(c1,c2)", "0.18");
    await code.screenshot("graph-dark", { isInDocs: true });

    await code.typeAtTheEnd("prod(c3,p).");
    await counts(".edge.forced", 12);
    await counts(".edge.reversible", 0);
    await clickButton("Predicates");
    await edge("need/2", "imp/2").waitFor({ state: "attached" });
    await node("imp/2").click();
    await says("imp(c1,c2)", "0.18");
  });

  it("intervenes and observes, by mouse and by keyboard", async () => {
    await code.openTrade(TALL);
    await showGraph();
    await code.useTheme("light");
    await node("need(c1,p)").click();
    await says("imp(c1,c2)", "0.6 unverified");
    await node("imp(c1,c2)").hover();
    await shows(find(".details"), /P\(imp\(c1,c2\) \| do\(need\(c1,p\)\)\) = 0\.6.*Line 7/);
    await code.screenshot("graph-light", { isInDocs: true });

    await code.press("Escape", "ArrowDown", "ArrowDown", "o", "Enter");
    await says("imp(c1,c2)", "observed true");
    await says("need(c1,p)", "1");
    await code.press("Escape", "ArrowDown", "ArrowDown", "i", "Enter");
    await says("grows(c2)", "set to true");
    await says("live(c2)", "0.56 ✓ verified");
    await says("need(c1,p)", "0.3 ✓ verified");
    await counts(".edge.cut", 3);
  });

  it("marks cycles and triangles, and dims a graph that is out of date", async () => {
    await openWithGraph(FAULTS);
    await counts('.edge[aria-label$="cycle, triangle"]', 3);
    await shows(find(".legend"), /no verdict.*triangle cycle/);
    await says("genes", "0.3");
    await code.screenshot("graph-faults");
    await clickButton("Predicates");
    await edge("ill/1", "ill/1").waitFor({ state: "attached" });
    await code.screenshot("graph-predicates");

    code.signal("spawn_main", "SIGSTOP");
    await code.typeAtTheEnd(" ");
    await shows(find(".banner"), /Out of date/);
    await code.command("Causelog: Cancel Analysis");
    await shows(find(".banner"), /cancelled/);
    await counts(".edge", 0);
  });

  it("shows a neighbourhood of a large graph, and finds the rest", async () => {
    const countries = Array.from({ length: 2000 }, (_, n) => `country(d${n}).\n`).join("");
    await openWithGraph(readFileSync(path.join(code.folder, "trade.pl"), "utf8") + countries);
    await shows(find(".notes"), /Showing \d+ of 6,013 nodes and \d+ of 4,008 edges/);
    await says("need(c1,p)", "0.3");
    await code.screenshot("graph-large");
    await find(".search input").fill("need(d1234");
    await code.webview.getByRole("option", { name: "need(d1234,p)" }).waitFor();
    await code.press("Enter");
    await says("imp(d1234,c2)", "0.18");
    await counts(".found", 1);
    await counts('.found[aria-label^="need(d1234,p)"]', 1);
    await code.screenshots("search");

    const names = () => find(".name").allTextContents();
    const seen = new Set(await names());
    for (const _ of [1, 2, 3]) {
      await node("grows(c2)").locator(".more").click();
      await counts('.found[aria-label^="grows(c2)"]', 1);
      await eventually(async () => assert.ok((await names()).some((name) => !seen.has(name))));
      for (const name of await names()) seen.add(name);
    }
    await code.screenshots("more");
  });

  it("draws values, definitions, and the file's own do and evidence", async () => {
    await openWithGraph(WEATHER);
    await says("sky", "blue 0.5 grey 0.3 'black as night' 0.2 ✓ verified");
    await says("sprinkler", "set to true");
    await says("cold", "observed false");
    await counts('.node.derived[aria-label^="damp"]', 1);
    await code.screenshots("values");
    const exported = await exportSvg("program.svg");
    assert.match(exported, /set to true/);
    assert.ok(exported.includes("Under do(sprinkler), \\+cold."));

    await clickButton("Observe");
    await node("sky").locator(".value", { hasText: "grey" }).click();
    await shows(find(".chip"), /^sky\(grey\)/);
    await says("sky", "blue 0 grey 1 'black as night' 0 observed grey");
    await clickButton("Intervene");
    await node("sky").locator(".value", { hasText: "blue" }).click();
    await says("sky", "blue 1 grey 0 'black as night' 0 set to blue");
    await code.screenshots("value-set");
  });

  it("pans from a node, follows a rename and another program, and survives a reload", async () => {
    await code.open("trade.pl", undefined, TALL);
    await code.statusBarShows(/Causelog: undetermined/);
    await showGraph();
    await says("grows(c2)", "0.2464");
    const before = await node("grows(c2)").boundingBox();
    const [x, y] = [before.x + before.width / 2, before.y + before.height / 2];
    await code.page.mouse.move(x, y);
    await code.page.mouse.down();
    await code.page.mouse.move(x, y + 40, { steps: 4 });
    await code.page.mouse.up();
    await eventually(async () =>
      assert.ok((await node("grows(c2)").boundingBox()).y > before.y + 30),
    );
    await node("live(c2)").click();
    await shows(find(".scenario"), /^do\(live\(c2\)\) ×$/);
    await code.screenshots("dragged");

    await code.rename("0.7::live", "thrives");
    await shows(find(".scenario"), /^do\(thrives\(c2\)\) ×$/);
    await says("thrives(c2)", "set to true");
    await code.screenshots("renamed");

    for (const _ of [1, 2, 3, 4]) await clickButton("+");
    await code.command("View: Focus First Editor Group");
    await code.switchTo("harvest.pl");
    await eventually(async () => assert.match(await code.tabs(), /Graph of harvest\.pl/));
    await counts('.node[aria-label^="grows(c2)"]', 0);
    await find(".node").first().waitFor();
    assert.ok(await find("main").evaluate((e) => e.scrollWidth <= e.offsetWidth));
    await code.screenshots("followed");

    const drawn = await find(".node").count();
    await code.reload();
    await counts(".node", drawn);
    await code.screenshots("reloaded");
  });

  it("keeps markup in an atom as text, in the view and in the export", async () => {
    await openWithGraph(`0.5::${MARKUP}.\n0.5::b :- ${MARKUP}.\n`);
    await find(".edge .head").first().click();
    await shows(find(".details p"), /<img src=x> \[run\]\(command:a\)/);
    await counts("img, a, b", 0);
    const policy = await find("meta[http-equiv]").getAttribute("content");
    assert.match(
      policy,
      /^default-src 'none'; style-src 'nonce-[^' ]+'; script-src 'nonce-[^' ]+'$/,
    );

    const exported = await code.page.evaluate(
      (text) => {
        const parser = new DOMParser();
        const file = parser.parseFromString(text, "image/svg+xml");
        const tags = new Set([...file.querySelectorAll("*")].map((element) => element.localName));
        return { tags: [...tags].sort(), text: file.documentElement.textContent };
      },
      await exportSvg("program.svg"),
    );
    assert.deepEqual(exported.tags, ["g", "path", "rect", "svg", "text", "title", "tspan"]);
    assert.ok(exported.text.includes(MARKUP));
    await code.page.goto(pathToFileURL(path.join(code.folder, "program.svg")).href);
    await code.screenshot("export");
  });
});
