// Tells ProbLog and cplint from Perl and plain Prolog, by text alone.

const PERL = /^#!.*perl|^[ \t]*(?:use (?:strict|warnings)\b|my [$@%(]|package [\w:]+;|sub \w+ \{)/m;

const SIGNS = [
  // 0.3::a, 1/6::a and t(_)::a
  /^(?:[^%#\n]{0,200}\. +|[ \t]*)(?:\d[\d./e-]*|t\([^\n:]{0,80}\))[ \t]*::[ \t]*[a-z'\\]/m,
  // P::a(X) :- ...
  /^[A-Z]\w*[ \t]*::[ \t]*[a-z][^\n]{0,200}:-/m,
  // a:0.3 and a(X):1/6
  /^[a-z]\w*(?:\([^\n]{0,200}\))?[ \t]*:[ \t]*(?:[01]\.\d+|\d+\/\d+)\s*(?:[;.]|:-)/m,
  // A learner's list: [(a(X):0.46;'':0.54:-b(X))], perhaps after the toplevel's `P = `
  /^(?:[A-Z]\w* *= *)?\[\s*\(?[a-z]\w*(?:\([^\n]{0,200}?\))? *: *[01]\.\d/m,
  /^=+ (?:FINAL|INTERMEDIATE) THEORY =/m,
  // x(X):gaussian(X,0,1)
  /^[a-z]\w*\([^\n]{0,200}\)[ \t]*:[ \t]*(?:gaussian|uniform|beta|gamma|exponential|poisson|discrete)\([A-Z_]/m,
  /^:-\s*(?:begin_(?:lpad|plp|in)\b|use_module\(library\((?:pita|mcintyre|slipcover)\))/m,
  /^[ \t]*%+[ \t]*causelog:/m,
];

const CONSULT =
  /^:-\s*(?:(?:consult|ensure_loaded|include|use_module)\(\[?|\[)([^\n()\]]{1,500})/gm;

/** The names that its directives load, as written. */
export function consultedFiles(text: string): string[] {
  const lists = [...text.matchAll(CONSULT)].flatMap(([, list = ""]) => list.split(","));
  return lists.map((name) => name.trim().replace(/^(['"])(.*)\1$/, "$2"));
}

export function isProbabilistic(text: string): boolean {
  return !PERL.test(text) && SIGNS.some((sign) => sign.test(text));
}
