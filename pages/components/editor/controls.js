// Small pieces that the editor's parts share.

import { h } from "../dom.js";

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);
export const chip = (label, onclick, attributes = {}) => button(label, onclick, { class: "chip", ...attributes });
export const field = (label, input) => h("label", { class: "field" }, h("span", { class: "small" }, label), input);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "–");

/** A row of buttons of which one is pressed. `labels` gives each choice's text. */
export class Switch {
  constructor(labels, onChoose) {
    this.buttons = Object.entries(labels).map(([name, label]) => [name, button(label, () => onChoose(name))]);
    this.element = h(
      "div",
      { class: "switch" },
      this.buttons.map(([, element]) => element),
    );
  }

  show(chosen) {
    for (const [name, element] of this.buttons) element.setAttribute("aria-pressed", name === chosen);
  }
}
