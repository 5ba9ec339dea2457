// Builds elements. Strings only ever become text nodes, so a program cannot write markup.

import type { Paragraph } from "./messages";

type Attributes = Record<string, string | number>;
type Child = Node | string;

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label: Child, title: string, onClick: () => void): HTMLButtonElement {
  const element = html("button", { type: "button", title }, label);
  element.addEventListener("click", onClick);
  return element;
}

export function paragraph(runs: Paragraph | string): HTMLElement {
  if (typeof runs === "string") return html("p", {}, runs);
  return html("p", {}, ...runs.map(({ text, isCode }) => (isCode ? html("code", {}, text) : text)));
}

function filled<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}
