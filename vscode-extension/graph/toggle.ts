// A row of buttons of which one is pressed.

import { button, html } from "./dom";

export class Toggle<Value> {
  readonly element: HTMLElement;
  private readonly buttons = new Map<Value, HTMLElement>();

  constructor(
    name: string,
    options: [value: Value, label: string, title: string][],
    public value: Value,
    onChange?: () => void,
  ) {
    for (const [option, label, title] of options) {
      const choose = () => {
        this.set(option);
        onChange?.();
      };
      this.buttons.set(option, button(label, title, choose));
    }
    const attributes = { class: "toggle", role: "group", "aria-label": name };
    this.element = html("div", attributes, ...this.buttons.values());
    this.set(value);
  }

  set(value: Value): void {
    this.value = value;
    for (const [option, element] of this.buttons) element.ariaPressed = `${option === value}`;
  }
}
