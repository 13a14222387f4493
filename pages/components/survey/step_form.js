// One step as a form: its view and questions, its draft, and the time spent on it.

import { h } from "../dom.js";
import * as consent from "./consent.js";
import { Questions } from "./questions.js";

const NO_VIEW = { parts: [], value: () => ({}), missing: () => [] };

export class StepForm {
  /** `kind` is the module of the study's view.js. */
  constructor(step, kind, session, settings) {
    Object.assign(this, { step, session, words: settings.words, draftKey: `draft:${step.id}` });
    this.draft = session.store.get(this.draftKey) ?? { response: {}, milliseconds: 0 };
    this.since = document.hidden ? null : performance.now();
    this.problems = h(
      "div",
      { class: "problems", role: "alert" },
      session.rejected.has(step.id) && this.words.rejected,
    );

    const onEdit = () => this.edited();
    const tools = { settings, onEdit, log: (content) => session.log(step, content) };
    const drawer = step.kind === "consent" ? consent : kind;
    this.view = step.kind === "questions" ? NO_VIEW : drawer.mount(step, structuredClone(this.draft.response), tools);
    this.questions = new Questions(step.questions, this.draft.response, this.words, onEdit);
    this.element = this.draw();
  }

  draw() {
    const { step, view, words } = this;
    const opening = step.kind === "consent" || step.kind === "example";
    const keys = !opening && view.keys && h("span", { class: "muted keys" }, view.keys);
    return h(
      "form",
      { novalidate: true, onsubmit: (event) => this.submit(event) },
      step.kind === "example" && h("p", { class: "text" }, step.text),
      view.parts,
      this.questions.parts,
      this.problems,
      h("div", { class: "actions" }, h("button", { class: "primary" }, opening ? words.start : words.next), keys),
    );
  }

  get editedElsewhere() {
    const latest = this.session.store.get(this.draftKey);
    return Boolean(latest) && JSON.stringify(latest.response) !== JSON.stringify(this.draft.response);
  }

  value() {
    return structuredClone({ ...this.view.value(), ...this.questions.value() });
  }

  /** Time counts only while the tab is seen. */
  countTime() {
    if (this.since !== null) this.draft.milliseconds += Math.round(performance.now() - this.since);
    this.since = document.hidden ? null : performance.now();
  }

  save() {
    this.countTime();
    this.session.store.set(this.draftKey, this.draft);
  }

  edited() {
    this.draft.response = this.value();
    this.save();
    if (this.problems.hasChildNodes()) this.sayMissing();
  }

  /** Returns the names of the unfinished parts. The server checks again. */
  sayMissing() {
    const missing = [...this.view.missing(), ...this.questions.missing()];
    const lines = missing.map(([, text]) => h("li", {}, text));
    this.problems.replaceChildren(...(missing.length ? [this.words.missing, h("ul", {}, lines)] : []));
    const names = missing.map(([name]) => name);
    this.questions.markMissing(names);
    return names;
  }

  /** A digit goes where the focus is: on a scale it rates, and anywhere else it is the view's. */
  pressDigit(digit, focused) {
    if (this.view.pressDigit && !this.questions.pressDigit(digit, focused)) this.view.pressDigit(digit);
  }

  submit(event) {
    event.preventDefault();
    const trial = this.step.kind === "example";
    const [first] = trial ? [] : this.sayMissing();
    if (first === undefined) {
      this.countTime();
      this.session.answer(this.step, trial ? {} : this.value(), this.draft.milliseconds);
      return;
    }
    if (!this.questions.focus(first) && this.view.pressDigit) {
      this.element.getRootNode().querySelector("h1").focus({ preventScroll: true }); // so that digits reach the view
    }
    this.problems.scrollIntoView({ block: "nearest" });
  }
}
