// Plays a text back as it was written.

import { h, shadowIn } from "../dom.js";
import { button, Switch } from "../editor/controls.js";

const ORIGINS = { t: "typed", p: "pasted", m: "machine" };
const SPEEDS = { 1: "1×", 4: "4×", 16: "16×" };

class Player {
  speed = 4;

  constructor(root, { moments, source, languages }) {
    this.moments = moments;
    this.end = moments.at(-1)[0];
    this.text = h("p", { class: "text written", ...languages.target });
    this.word = h("kbd", { class: "text", ...languages.target });
    this.clock = h("span", { class: "muted clock" });
    this.play = button("Play", () => this.toggle(), { class: "primary" });
    const range = { type: "range", min: 0, max: this.end, step: "any", "aria-label": "Active seconds" };
    this.slider = h("input", { ...range, oninput: () => this.stopAt(Number(this.slider.value)) });
    this.speeds = new Switch(SPEEDS, (speed) => this.setSpeed(speed));
    const legend = [["typed"], ["pasted"], ["machine", "from the machine"], ["suggested"]];
    root.append(
      h("p", { class: "text source", ...languages.source }, source),
      this.text,
      h(
        "div",
        { class: "legend" },
        legend.map(([name, label]) => h("span", { class: name }, label ?? name)),
        this.word,
      ),
      h("div", { class: "actions" }, this.play, this.speeds.element, this.slider, this.clock),
    );
    this.setSpeed("4");
    this.stopAt(this.end);
  }

  setSpeed(speed) {
    this.speed = Number(speed);
    this.speeds.show(speed);
  }

  stopAt(seconds) {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.play.textContent = "Play";
    this.draw(seconds);
  }

  toggle() {
    if (this.frame) return this.stopAt(this.seconds);
    if (this.seconds >= this.end) this.draw(0);
    this.play.textContent = "Pause";
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      this.draw(Math.min(this.end, this.seconds + (this.speed * (now - before)) / 1000));
      before = now;
      if (this.seconds >= this.end || !this.text.isConnected) this.stopAt(this.seconds);
      else this.frame = requestAnimationFrame(advance);
    };
    this.frame = requestAnimationFrame(advance);
  }

  draw(seconds) {
    const [, text, origins, caret, suggested, word] = this.moments.findLast(([at]) => at <= seconds) ?? this.moments[0];
    const [letters, nodes] = [[...text], []];
    for (let start = 0, end = 0; start < letters.length; start = end) {
      for (end = start + 1; origins[end] === origins[start] && end !== caret; ) end++;
      nodes.push(
        h(
          "span",
          { class: `${ORIGINS[origins[start]]}${end === caret ? " caret" : ""}` },
          letters.slice(start, end).join(""),
        ),
      );
    }
    this.text.replaceChildren(...nodes, h("span", { class: "suggested" }, suggested));
    Object.assign(this.word, { textContent: word, hidden: !word });
    this.seconds = this.slider.value = seconds;
    this.clock.textContent = `${seconds.toFixed(1)} of ${this.end.toFixed(1)} s`;
  }
}

export default function (parent, { css, version, ...settings }) {
  if (parent.translabPlayed === version) return; // new answers redraw the page, and must not stop it
  parent.translabPlayed = version;
  parent.replaceChildren();
  new Player(shadowIn(parent, css), settings);
}
