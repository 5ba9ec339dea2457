// The observations and interventions in force: the file's own, and those that the user has clicked.

import { button, html } from "./dom";
import type { Graph, GraphNode } from "./messages";

export type Mode = "given" | "do";
export type Conditions = Record<Mode, string[]>;

export interface Choice {
  mode: Mode;
  atom: string;
  value: boolean;
}

const MODES: Mode[] = ["do", "given"];

export class Scenario {
  readonly element = html("div", { class: "scenario" });
  /** By node. */
  private choices = new Map<string, Choice>();
  /** Nodes that the present text lacks. Their choices come back if they do. */
  private missing = new Set<string>();
  private predicates: Graph["predicates"] = [];
  private stated: Conditions = { do: [], given: [] };

  constructor(private readonly onChange: () => void) {}

  get chosenNodes(): string[] {
    return [...this.choices.keys()];
  }

  /** All that is in force, as a program would write it. */
  get inWords(): string[] {
    return MODES.flatMap((mode) =>
      [...this.stated[mode], ...this.literals(mode)].map((text) => written(mode, text)),
    );
  }

  of(node: GraphNode): Choice | undefined {
    return this.statedOf(node) ?? this.choices.get(node.name);
  }

  /** What the file itself says about a node. */
  statedOf({ atoms }: GraphNode): Choice | undefined {
    return [true, false]
      .flatMap((value) => MODES.flatMap((mode) => atoms.map((atom) => ({ mode, atom, value }))))
      .find((choice) => this.stated[choice.mode].includes(literal(choice)));
  }

  /** The clicked ones. */
  literals(mode: Mode): string[] {
    return this.active.flatMap(([, choice]) => (choice.mode === mode ? literal(choice) : []));
  }

  /** Takes the conditions of an answer, of which those that were not clicked are the file's. */
  learnConditions(all: Conditions): void {
    for (const mode of MODES) {
      const clicked = this.literals(mode);
      this.stated[mode] = all[mode].filter((text) => !clicked.includes(text));
    }
  }

  /** Keeps up with an edit. A predicate that has taken another's place is taken as renamed. */
  follow({ predicates, missing }: Graph): void {
    const only = (these: Graph["predicates"], those: Graph["predicates"]) => {
      const others = new Set(those.map(String));
      const own = these.filter((predicate) => !others.has(String(predicate)));
      return own.length === 1 ? own[0] : undefined;
    };
    const [gone, come] = [only(this.predicates, predicates), only(predicates, this.predicates)];
    if (gone && come && gone[1] === come[1]) {
      const [old, now] = [gone[0], come[0]];
      const renamed = (text: string) =>
        text === old || text.startsWith(`${old}(`) ? now + text.slice(old.length) : text;
      this.choices = new Map(
        [...this.choices].map(([node, c]) => [renamed(node), { ...c, atom: renamed(c.atom) }]),
      );
    }
    [this.predicates, this.missing] = [predicates, new Set(missing)];
    this.drawChips();
  }

  /** True, false, free. A variable with values goes through them, unless one is named. */
  advance({ name, atoms, values }: GraphNode, mode: Mode, index?: number): void {
    const steps = (index === undefined ? atoms : atoms.slice(index, index + 1)).flatMap((atom) =>
      (values.length ? [true] : [true, false]).map((value) => ({ mode, atom, value })),
    );
    const now = JSON.stringify(this.choices.get(name));
    this.set(name, steps[steps.findIndex((step) => JSON.stringify(step) === now) + 1]);
  }

  clear(): void {
    this.choices.clear();
    this.drawChips();
    this.onChange();
  }

  /** For another program. */
  reset(): void {
    this.stated = { do: [], given: [] };
    this.clear();
  }

  private get active(): [string, Choice][] {
    return [...this.choices].filter(([node]) => !this.missing.has(node));
  }

  private set(node: string, choice?: Choice): void {
    if (choice) this.choices.set(node, choice);
    else this.choices.delete(node);
    this.drawChips();
    this.onChange();
  }

  private drawChips(): void {
    const chips = this.active.map(([node, choice]) => {
      const chip = button(`${written(choice.mode, literal(choice))} ×`, "Remove", () =>
        this.set(node),
      );
      chip.className = `chip ${choice.mode}`;
      return chip;
    });
    this.element.replaceChildren(...chips);
  }
}

function literal({ atom, value }: Choice): string {
  return value ? atom : `\\+${atom}`;
}

function written(mode: Mode, text: string): string {
  return mode === "do" ? `do(${text})` : text;
}
