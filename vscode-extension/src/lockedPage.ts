// The frame of every webview, in which only the extension's own styles and scripts can run.

import { randomUUID } from "node:crypto";

/** `parts` gets the nonce that each of its styles and scripts must carry. */
export function lockedPage(parts: (nonce: string) => { head: string; body: string }): string {
  const nonce = randomUUID();
  const { head, body } = parts(nonce);
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    ${head}
  </head>
  <body>${body}</body>
</html>`;
}
