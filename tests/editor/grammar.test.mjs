import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { it } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const require = createRequire(import.meta.url);
await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => require("../../grammar/problog.tmLanguage.json"),
}).loadGrammar("source.problog");

/** The innermost scope of each token, by the token's text. */
function scopes(text) {
  const found = new Map();
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) {
      found.set(line.slice(token.startIndex, token.endIndex), token.scopes.at(-1));
    }
    state = ruleStack;
  }
  return found;
}

const CASES = [
  ["0.3::need(C) :- \\+rich(C).", "0.3", "constant.numeric.probability"],
  ["0.3::need(C) :- \\+rich(C).", "need", "entity.name.function"],
  ["0.3::need(C) :- \\+rich(C).", "C", "variable.other"],
  ["0.3::need(C) :- \\+rich(C).", "\\+", "keyword.control.negation"],
  ["on(1):1/6.", "1/6", "constant.numeric.probability"],
  ["a(isle, Élan).", "isle", "constant.other.atom"],
  ["a(isle, Élan).", "Élan", "variable.other"],
  ["a('50% off', b).", "b", "constant.other.atom"],
  ["a('it''s', 0'%, b).", "b", "constant.other.atom"],
  ["a('half typed\nb(c).", "b", "entity.name.function"],
  ["a('one \\\ntwo').", "two", "string.quoted.single"],
  ["/* a\nb */ c.", "b ", "comment.block"],
  ["% causelog: data facts.pl", "data", "keyword.other.pragma"],
];

for (const [text, token, scope] of CASES) {
  it(`marks ${token} in ${JSON.stringify(text)}`, () => {
    assert.equal(scopes(text).get(token), `${scope}.problog`);
  });
}
