// The figures under the editor: the effort so far, and how fast the model answers.

import { h } from "../dom.js";
import { counted, percent } from "./controls.js";

export class Counters {
  summary = h("summary");
  figures = h("div", { class: "counters" });
  element = h("details", { class: "effort", hidden: true }, this.summary, this.figures);
  milliseconds = null;
  since = null;

  /** `read` gives the text's sentences and the device. */
  constructor(read) {
    this.read = read;
  }

  /** The response time runs from the user's action to the frame that shows its result. */
  startClock(event) {
    this.since = event?.timeStamp ?? performance.now();
  }

  cancelClock() {
    this.since = null;
  }

  stopClock() {
    const { since } = this;
    this.since = null;
    requestAnimationFrame(() => {
      if (since) this.milliseconds = Math.round(performance.now() - since);
      this.draw();
    });
  }

  draw() {
    const { sentences, device } = this.read();
    const total = (list, name) => list.reduce((sum, one) => sum + one[name], 0);
    const [keys, mouse] = ["keys", "mouse"].map((name) => total(sentences, name));
    // A suggestion that nobody has accepted has saved nothing yet.
    const finished = sentences.flatMap(({ accepted, counts }) => (accepted && counts ? counts : []));
    const sum = (name) => total(finished, name);
    const [spent, length] = [sum("keystrokes"), sum("characters")];
    const share = Math.round((100 * (length - spent)) / length);
    const saving = ` Your accepted sentences took ${Math.abs(share)}% ${share < 0 ? "more" : "fewer"} keys than they have characters.`;
    const told = `So far ${counted(keys, "key")} and ${counted(mouse, "click")}.${share ? saving : ""}`;
    if (this.summary.textContent !== told) this.summary.textContent = told;
    this.element.hidden = !keys && !mouse;
    const response = this.milliseconds === null ? "–" : `${this.milliseconds} ms`;
    const figures = [
      ["Keystrokes", keys, "Keys that changed the text, Tab and Esc included"],
      ["Mouse actions", mouse, "Clicks and drags. Accepting counts as one, also with Enter"],
      ["WSR", percent(sum("word_strokes"), sum("words")), "Word stroke ratio: words corrected, per accepted word"],
      ["MAR", percent(sum("mouse_actions"), length), "Mouse action ratio: mouse actions per accepted character"],
      ["KSR", percent(spent, length), "Keystroke ratio: keystrokes per accepted character"],
      ["Response", response, "From your last action to its suggestion"],
      ["Device", device || "–", "Where the model runs, and its precision"],
    ];
    for (const [index, [name, value, meaning]] of figures.entries()) {
      if (!this.figures.children[index]) {
        this.figures.append(
          h("div", { "data-counter": name }, name, h("b"), h("span", { class: "muted small" }, meaning)),
        );
      }
      const figure = this.figures.children[index].querySelector("b");
      if (figure.textContent !== String(value)) figure.textContent = value;
    }
  }
}
