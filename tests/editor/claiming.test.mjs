import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { it } from "node:test";
import { transformSync } from "esbuild";

const source = new URL("../../vscode-extension/src/probabilistic.ts", import.meta.url);
const { code } = transformSync(readFileSync(source, "utf8"), { loader: "ts" });
const { consultedFiles, isProbabilistic } = await import(
  `data:text/javascript,${encodeURIComponent(code)}`
);

const CLAIMED = [
  "0.3::stress(X) :- person(X).",
  "a. 1/6 :: die(1).",
  "t(_)::a.",
  "P::edge(X,Y) :- weight(X,Y,P).",
  "heads(C):0.5 ; tails(C):0.5 :- toss(C).",
  "on(1):1/6.",
  "a(A):gaussian(A,Mu,V) :- own(a,Mu,V).",
  ":- use_module(library(pita)).",
  "% causelog: data facts.pl",
  "[(smokes(A):0.46;'':0.54:-friend(A,B),stress(B))].",
  "P = [(smokes(A):0.46:-stress(A))].",
];

const LEFT_ALONE = [
  "use strict;\n0.5::a;",
  "Foo::bar(1);\nprint List::Util::sum(1, 2);",
  "parent(a,b).\nancestor(X,Y) :- lists:member(X,Y).",
  "% 0.3::a.\nb.",
  "",
];

for (const text of CLAIMED) {
  it(`claims ${JSON.stringify(text)}`, () => assert.equal(isProbabilistic(text), true));
}

it("finds the files that a text consults", () => {
  const text = ":- consult('my rules.pl').\n:- [a, b].\n% :- [c].\n";
  assert.deepEqual(consultedFiles(text), ["my rules.pl", "a", "b"]);
});

it("claims every example", () => {
  const folder = new URL("../../examples/", import.meta.url);
  const programs = readdirSync(folder).filter((name) => name.endsWith(".pl"));
  const isClaimed = (name) => isProbabilistic(readFileSync(new URL(name, folder), "utf8"));
  assert.deepEqual(programs.filter(isClaimed), programs);
});

for (const text of LEFT_ALONE) {
  it(`leaves ${JSON.stringify(text)} alone`, () => assert.equal(isProbabilistic(text), false));
}
