// The search box. The server does the matching, since most nodes may not be drawn.

import { html } from "./dom";
import { ask, forget } from "./host";
import type { Viewpoint } from "./messages";

export class Search {
  readonly input = html("input", {
    type: "text",
    placeholder: "Find a node (/)",
    role: "combobox",
    "aria-label": "Find a node",
    "aria-controls": "matches",
  });
  private readonly list = html("ul", { id: "matches", role: "listbox" });
  readonly element = html("div", { class: "search" }, this.input, this.list);
  private names: string[] = [];
  private active = 0;

  constructor(
    viewpoint: () => Viewpoint,
    private readonly onPick: (name: string) => void,
  ) {
    this.input.addEventListener("blur", () => this.close());
    this.input.addEventListener("keydown", (event) => this.press(event));
    this.input.addEventListener("input", () => {
      const text = this.input.value;
      this.close();
      if (!text.trim()) return;
      ask(
        "search",
        { ...viewpoint(), text },
        ({ names, total }) => this.show(names, remark(total - names.length, total)),
        (failure) => this.show([], failure),
      );
    });
  }

  private show(names: string[], remark?: string): void {
    this.names = names;
    const options = names.map((name, index) => {
      const option = html("li", { id: `match-${index}`, role: "option" }, name);
      // A click would come after the box has lost the focus and closed the list.
      option.addEventListener("pointerdown", () => this.pick(name));
      return option;
    });
    this.list.replaceChildren(
      ...options,
      ...(remark ? [html("li", { class: "remark" }, remark)] : []),
    );
    this.input.ariaExpanded = `${this.list.hasChildNodes()}`;
    this.activate(0);
  }

  private press(event: KeyboardEvent): void {
    const name = this.names[this.active];
    if (event.key === "ArrowDown") this.activate(this.active + 1);
    else if (event.key === "ArrowUp") this.activate(this.active - 1);
    else if (event.key === "Enter" && name) this.pick(name);
    else if (event.key === "Escape") this.close();
    else return;
    event.preventDefault();
  }

  private activate(index: number): void {
    this.active = (index + this.names.length) % (this.names.length || 1);
    this.input.setAttribute("aria-activedescendant", `match-${this.active}`);
    for (const [at, option] of [...this.list.querySelectorAll("[role=option]")].entries()) {
      option.ariaSelected = `${at === this.active}`;
    }
  }

  private pick(name: string): void {
    this.input.value = "";
    this.close();
    this.onPick(name);
  }

  private close(): void {
    forget("search");
    this.show([]);
  }
}

function remark(rest: number, total: number): string | undefined {
  if (!total) return "No node matches.";
  return rest ? `and ${rest.toLocaleString("en")} more` : undefined;
}
