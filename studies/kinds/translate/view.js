// A text to translate: all its sentences, with the editor in place of the open one.

import { h, shadowIn } from "../../../pages/components/dom.js";
import { button } from "../../../pages/components/editor/controls.js";
import { blankSentence, draftOf, isEdited } from "../../../pages/components/editor/draft.js";
import { characters } from "../../../pages/components/editor/effort.js";
import { setStrings } from "../../../pages/components/editor/strings.js";
import { setWordPattern } from "../../../pages/components/editor/words.js";
import { fill } from "../../../pages/components/survey/words.js";
import { LoggedEditor } from "./logged_editor.js";

const UNREAD_MS = 600; // a second click or Enter this soon was meant for the last sentence

/** The instructions, which need no form. */
export function mount() {
  return { parts: [], value: () => ({}), missing: () => [] };
}

export function mountPage(steps, saved, tools) {
  setWordPattern(tools.settings.editor.word);
  setStrings(tools.settings.words);
  return new TextPage(steps, saved, tools);
}

const answerOf = ({ accepted, keys, mouse }) => ({ text: accepted, keystrokes: keys, mouse_actions: mouse });

/** From a draft, or from an answer that could not be stored. */
function restored(step, saved, words) {
  const { text, keystrokes: keys, mouse_actions: mouse } = saved;
  const start = step.mode === "post-edit" ? step.machine || words.machine_later : "";
  const kept = saved.sentence ?? (text ? { typed: text, accepted: text, keys, mouse } : { typed: start });
  return { ...blankSentence(), ...kept, source: step.source };
}

class TextPage {
  index = null; // of the open sentence
  leaving = new AbortController();

  constructor(steps, saved, tools) {
    const { settings, identity } = tools;
    const [{ words }, [{ mode, warm_up }]] = [settings, steps];
    Object.assign(this, { steps, tools, settings, words });
    this.sentences = steps.map((step, index) => restored(step, saved[index], words));
    this.title = warm_up ? fill(words.warm_up, { mode: words[`mode_${mode}`] }) : words[`mode_${mode}`];
    this.store = {
      save: () => this.index !== null && tools.onEdit(steps[this.index], { sentence: this.store.current }),
      memory: () =>
        this.sentences.map(({ accepted }) => accepted).filter((text) => text && characters(text) <= steps[0].longest),
    };
    this.editor = new LoggedEditor(mode, this.store, settings, identity, {
      log: (event) => tools.log(steps[this.index], event),
      stalled: (isSo) => this.showStalled(isSo),
      accepted: () => this.open(this.nextOpen, true),
    });
    this.build(warm_up && words[`how_${mode}`]);
  }

  build(instructions) {
    const { words, steps, settings } = this;
    const holder = h("div");
    const context = (texts) => texts.map((text) => h("p", { class: "text muted around", ...settings.source }, text));
    this.rows = h("div", { class: "block" });
    this.stalled = h("div", { class: "news", role: "status" });
    this.editor.element.append(this.stalled);
    shadowIn(holder, settings.editor.css).append(
      ...context(steps[0].before),
      this.rows,
      ...context(steps.at(-1).after),
    );
    this.notice = h("p", { class: "muted", role: "status" });
    this.problems = h("div", { class: "problems", role: "alert" });
    this.finishButton = button(words.finish_text, () => this.finish());
    const actions = h(
      "div",
      { class: "actions" },
      this.finishButton,
      button(words.take_break, () => this.takeBreak()),
    );
    this.work = h("div", {}, instructions && h("p", {}, instructions), holder, this.notice, this.problems, actions);
    this.resume = button(words.resume, () => this.endBreak(), { class: "primary" });
    this.rest = h("div", { hidden: true }, h("p", {}, words.on_break), h("div", { class: "actions" }, this.resume));
    this.parts = [this.work, this.rest];
  }

  /** A tab that opens in the background waits its turn. */
  shown() {
    if (!document.hidden) return this.open(this.nextOpen);
    document.addEventListener("visibilitychange", () => this.shown(), { once: true, signal: this.leaving.signal });
  }

  close() {
    this.leaving.abort();
    this.editor.remove();
  }

  problemWith(index) {
    const [sentence, { longest }] = [this.sentences[index], this.steps[index]];
    if (!sentence.accepted || isEdited(sentence)) return fill(this.words.not_accepted, { n: index + 1 });
    return characters(sentence.accepted) > longest && fill(this.words.too_long, { n: index + 1, most: longest });
  }

  /** The next one that is not done, going round from the open one. */
  get nextOpen() {
    const places = this.steps.map((_, offset) => (offset + (this.index ?? -1) + 1) % this.steps.length);
    return places.find((index) => this.problemWith(index)) ?? null;
  }

  open(index, isAfterAccepting = false) {
    const { editor, store, settings, words } = this;
    editor.close("sentence");
    store.save();
    Object.assign(this, { index, acceptedAt: isAfterAccepting ? performance.now() : -Infinity });
    const isDone = this.steps.every((_, at) => !this.problemWith(at));
    this.rows.replaceChildren(...this.steps.map((_, at) => (at === index ? editor.element : this.row(at))));
    this.notice.textContent = isDone ? words.all_accepted : "";
    this.finishButton.classList.toggle("primary", isDone && index === null);
    this.problems.textContent = (index !== null && this.sentences[index].accepted && this.problemWith(index)) || "";
    if (index === null) return this.finishButton.focus();
    const step = this.steps[index];
    const passage = settings.preview ? { source: step.source } : { step: step.id };
    Object.assign(store, { current: this.sentences[index], passage, first: step.machine || null });
    editor.open(fill(words.sentence, { n: index + 1, total: this.steps.length }));
    if (!settings.preview) editor.element.scrollIntoView({ block: "nearest" });
  }

  row(index) {
    const [sentence, { source, target }] = [this.sentences[index], this.settings];
    const isDone = !this.problemWith(index);
    return h(
      "button",
      { type: "button", class: "row", onclick: () => this.open(index) },
      h("span", { class: "muted small" }, `${index + 1}${isDone ? " ✓" : ""}`),
      h("span", { class: "text", ...source }, sentence.source),
      h("span", { class: `text result${isDone ? "" : " draft"}`, ...target }, draftOf(sentence)),
    );
  }

  showStalled(isSo) {
    const text = isSo ? this.words.no_suggestions : "";
    if (this.stalled.textContent !== text) this.stalled.textContent = text;
    this.editor.element.classList.toggle("stalled", isSo);
  }

  takeBreak() {
    this.editor.close("break");
    this.store.save();
    [this.work.hidden, this.rest.hidden] = [true, false];
    this.resume.focus();
  }

  endBreak() {
    [this.work.hidden, this.rest.hidden] = [false, true];
    this.open(this.index);
  }

  finish() {
    if (performance.now() - this.acceptedAt < UNREAD_MS) return;
    const first = this.steps.findIndex((_, index) => this.problemWith(index));
    if (first < 0) {
      this.editor.close("sentence");
      return this.tools.submit(this.sentences.map(answerOf));
    }
    if (first !== this.index) this.open(first);
    this.problems.textContent = this.problemWith(first);
    this.editor.editor.focus();
  }
}
