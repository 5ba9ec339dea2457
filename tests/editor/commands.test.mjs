// What the command line can do, reached from the editor.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { eventually, missing, shows, useVsCode } from "./vscode.mjs";

const TALL = { height: 800 };
const COLLIDER = "0.5::a.\n0.5::b.\n0.1::c.\n0.6::c :- a.\n0.6::c :- b.\n";
const CONFOUNDED = `% causelog: hidden genes/0
0.3::genes. 0.5::tax. 0.2::smokes. 0.1::cancer.
0.5::smokes :- genes.
0.4::smokes :- \\+tax.
0.3::cancer :- genes.
0.3::cancer :- smokes.

0.1::theft. 0.2::quake. 0.9::p1. 0.6::p2. 0.1::call.
alarm :- theft, p1.
alarm :- quake, p2.
0.8::call :- alarm.
% causelog: observed theft/0, quake/0
`;

/** 8,000 rows in exactly the shares of the collider, with its columns named in this order. */
function rows(header) {
  const runs = [0, 1].flatMap((a) =>
    [0, 1].map((b) => {
      const absent = Math.round(2000 * 0.9 * 0.4 ** (a + b));
      return `${a},${b},0\n`.repeat(absent) + `${a},${b},1\n`.repeat(2000 - absent);
    }),
  );
  return `${header}\n${runs.join("")}`;
}

describe("the commands", { skip: missing }, () => {
  const code = useVsCode();
  const drawn = (selector) => code.webview.locator(selector).first().waitFor({ state: "attached" });

  it("attach a table, follow its changes, and fit to it", async () => {
    code.write("runs.csv", rows("a,b,c"));
    await code.open("model.plp", COLLIDER, TALL);
    await code.statusBarShows(/Causelog: verified/);
    await code.command("Causelog: Attach Observations");
    await code.pick("Attach a table", "runs.csv");
    await code.lensesShow(/supported by the data/);
    await code.command("Causelog: Show Graph");
    await drawn(".edge.forced");

    code.write("runs.csv", rows("c,b,a"));
    await code.statusBarShows(/Causelog: contradicted/);
    await code.hintsBecome("inconclusive", "contradicted");
    await code.lensesShow(/contradicted by the data/);
    await drawn(".edge.contradicted");
    await drawn(".edge.inconclusive");
    await code.hoverShows("0.6::c :- b", /contradicted.*8,000/s, { x: 20 });
    await code.screenshots("evidence");
    await code.page.mouse.move(0, 0);

    await code.command("Causelog: Fit Weights");
    await code.line(/^0\.559::a\./).waitFor();
    await eventually(async () => assert.match(await code.tabs(), /Weights of model\.plp/));
    await code.pageShows(/Standard error.*line 2 a 0\.5/);
    await code.screenshots("fit");
  });

  it("import a network, with one hint for each table, and export it", async () => {
    await code.open("notes.txt", "", TALL);
    const item = code.page.getByRole("menuitem", { name: /Import BIF/ });
    // A menu that opens before the extension has loaded never gains its items.
    await eventually(async () => {
      await code.page.keyboard.press("Escape");
      await code.explorerItem("garden.bif").click({ button: "right" });
      await item.waitFor({ timeout: 2000 });
    });
    // The menu ignores a click that comes just as it opens.
    await item.click({ delay: 300 });
    await code.hintsBecome("verified");
    await code.command("Causelog: Export as");
    await code.pick("Export as", "DAGitty");
    await code.line(/sky.->.wet/).waitFor();
    await code.screenshots("import");
  });

  it("draw hidden causes and robust edges, state a belief, and give an effect", async () => {
    code.write("pair.plp", "0.3::old.\n0.5::quit :- old.\n");
    await code.open("smoking.plp", CONFOUNDED, TALL);
    await eventually(async () => assert.ok((await code.hints()).includes("noise")));
    await code.command("Causelog: Show Graph");
    await drawn('.node.hidden[aria-label^="genes"]');
    await drawn('.edge.robust[aria-label^="alarm → call"]');
    await code.screenshots("hidden");

    await code.command("Causelog: Effect of");
    await code.pick("which cause", "smokes");
    await code.pick("which outcome", "cancer");
    await code.pageShows(/instrument.*smokes on cancer/);
    await code.screenshots("effect");

    await code.command("View: Focus First Editor Group");
    await code.switchTo("pair.plp");
    await code.hintsBecome("undetermined");
    await code.fixesAt("quit", /^[^|]*(order|randomized) old/, {
      screenshot: "belief",
      take: true,
    });
    await shows(code.line("0.5::quit"), /verified, given line 1/);
  });
});
