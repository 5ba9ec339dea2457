// Moves through the graph by keyboard.

import type { Picture } from "./picture";

/** `shortcuts` get the name of the node that has the focus, if one has. */
export function followKeys(
  picture: Picture,
  shortcuts: Record<string, (node: string | undefined) => void>,
): void {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const node = [...picture.nodes].find(([, { element }]) => element === target)?.[0];
    if (shortcuts[key]) shortcuts[key](node);
    else if (!(target instanceof SVGElement)) return;
    else if (key === "Enter" || key === " ") target.dispatchEvent(new MouseEvent("click"));
    else if (key.startsWith("Arrow")) neighbour(picture, target, node, key)?.focus();
    else return;
    event.preventDefault();
  });
}

/** Up and down follow the edges. Left and right go through all nodes, or all edges. */
function neighbour(
  { nodes, edges }: Picture,
  from: SVGElement,
  node: string | undefined,
  key: string,
): SVGElement | undefined {
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const all: SVGElement[] = node
      ? [...nodes.values()].map((n) => n.element)
      : [...edges.values()];
    return all.at((all.indexOf(from) + (key === "ArrowRight" ? 1 : -1)) % all.length);
  }
  const [near, far] =
    key === "ArrowDown" ? (["cause", "effect"] as const) : (["effect", "cause"] as const);
  for (const [edge, element] of edges) {
    if (edge[near] === node) return element;
    if (element === from) return nodes.get(edge[far])?.element;
  }
  return undefined;
}
