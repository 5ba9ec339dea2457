// The observations and interventions that the user has clicked together.

import { button, html } from "./dom";
import type { GraphNode } from "./messages";

export type Mode = "given" | "do";

export interface Choice {
  mode: Mode;
  atom: string;
  value: boolean;
}

export class Scenario {
  readonly element = html("div", { class: "scenario" });
  private readonly choices = new Map<string, Choice>();

  constructor(private readonly onChange: () => void) {}

  of(node: string): Choice | undefined {
    return this.choices.get(node);
  }

  literals(mode: Mode): string[] {
    return [...this.choices.values()].filter((choice) => choice.mode === mode).map(literal);
  }

  /** True, false, free. A node with several atoms goes through each of them instead. */
  advance({ name, atoms }: GraphNode, mode: Mode): void {
    const values = atoms.length > 1 ? [true] : [true, false];
    const steps = atoms.flatMap((atom) => values.map((value) => ({ mode, atom, value })));
    const now = JSON.stringify(this.of(name));
    this.set(name, steps[steps.findIndex((step) => JSON.stringify(step) === now) + 1]);
  }

  clear(): void {
    this.choices.clear();
    this.changed();
  }

  private set(node: string, choice?: Choice): void {
    if (choice) this.choices.set(node, choice);
    else this.choices.delete(node);
    this.changed();
  }

  private changed(): void {
    const chips = [...this.choices].map(([node, choice]) => {
      const text = choice.mode === "do" ? `do(${literal(choice)})` : literal(choice);
      const chip = button(`${text} ×`, "Remove", () => this.set(node));
      chip.className = `chip ${choice.mode}`;
      return chip;
    });
    this.element.replaceChildren(...chips);
    this.onChange();
  }
}

function literal({ atom, value }: Choice): string {
  return value ? atom : `\\+${atom}`;
}
