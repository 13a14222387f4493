// The card on which one sentence is translated. It knows neither where work is kept nor how a model is reached.

import { h } from "../dom.js";
import { button, Switch } from "./controls.js";
import { applyCorrection, isEdited } from "./draft.js";
import { charge, countsOf } from "./effort.js";
import { PlainPane } from "./plain.js";
import { SegmentPane } from "./segments.js";
import { SourceView } from "./source.js";
import { strings } from "./strings.js";
import { TypingPane } from "./typing.js";
import { isFixed } from "./words.js";

const UNSEEN_MS = 600; // so soon after one sentence, nobody has read the next

export class SentenceEditor {
  /**
   * `store` has `current` (a `blankSentence` with a `source`), `save(step)`, `passage` (what the model is told about
   * that sentence), `memory()` (translations for the assist), and may have its `matches` and `terms`,
   * and `prepared(assist)`, which may give a `suggestion` that is already written, with its `doubts`,
   * or `first`, which is a first suggestion that was fixed beforehand.
   * `connection` is a `ModelConnection`, or has its `suggest`, `alternatives`, `forget`, `waiting`, `ready` and `served`.
   * `preferences` has `get` for "mode", "assist" and "shade", and `set` if the user may choose.
   * The mode is "prefix", "segment" or "plain".
   * `listener` may have `began(event)`, `answered()`, `suggested(reply)`, `changed()`, `opened()`, `drawn()`,
   * `accepting(sentence, protocol)` before it is saved, and `accepted(counts, or null if nothing had changed)`.
   * Its `actions` are further buttons.
   */
  constructor(store, connection, preferences, listener = {}) {
    Object.assign(this, { connection, preferences, listener, acceptedAt: -Infinity });
    const fromPanes = {
      began: (event) => listener.began?.(event),
      answered: () => listener.answered?.(),
      suggested: (reply) => listener.suggested?.(reply),
      drawn: () => listener.drawn?.(),
      changed: (step) => this.changed(step),
      accept: (text) => this.accept(text),
    };
    this.typing = new TypingPane(connection, fromPanes);
    this.plain = new PlainPane(connection, fromPanes);
    this.segments = new SegmentPane(connection, fromPanes);
    this.source = new SourceView((term) => this.toggleTerm(term));
    this.use(store);
    this.build();
  }

  use(store) {
    for (const part of [this, this.typing, this.plain, this.segments]) part.store = store;
  }

  build() {
    this.modes = new Switch({ prefix: "Type", segment: "Keep segments" }, (mode) => this.setMode(mode));
    this.position = h("span", { class: "label" });
    this.standing = h("span", { class: "standing small" });
    this.slot = h("div", { class: "slot" });
    this.hint = h("div", { class: "hint" });
    const onAccept = () => this.pane.acceptShown();
    this.endButton = button(strings.accept_typed, () => this.typing.acceptTyped(), {
      title: strings.accept_typed_keys,
    });
    this.toggles = [
      this.toggle("assist", "Assist", "Complete words from the source, close matches and what you have accepted", () =>
        this.open(),
      ),
      this.toggle("shade", "Shade doubtful words", "The darker a word, the less sure the model is of it", () =>
        this.shade(),
      ),
    ];
    const actions = [button(strings.accept, onAccept, { class: "primary" }), this.endButton, this.listener.actions];
    this.element = h(
      "div",
      { class: "card" },
      h("div", { class: "bar" }, h("div", { class: "chips" }, this.position, this.standing), this.modes.element),
      [this.source.element, this.slot, this.hint, this.source.matches],
      h("div", { class: "actions" }, actions, this.toggles),
    );
  }

  toggle(name, label, title, after) {
    const onchange = ({ target }) => {
      this.preferences.set(name, target.checked);
      after();
    };
    const input = h("input", { type: "checkbox", checked: this.preferences.get(name) ?? true, onchange });
    return h("label", { class: "toggle", title }, input, label);
  }

  /** Each side's `lang` and `dir`. */
  setLanguages({ source, target }) {
    this.source.languages = { source, target };
    Object.assign(this.slot, target, { dir: "ltr" });
    for (const pane of [this.typing, this.plain, this.segments]) {
      for (const element of [pane.box, pane.input]) Object.assign(element, target);
    }
  }

  wants(name) {
    return !this.connection.served && (this.preferences.get(name) ?? true);
  }

  shade() {
    this.element.classList.toggle("shaded", this.wants("shade"));
  }

  /** Shows the store's current sentence, and asks for its suggestion. */
  open(position = this.position.textContent) {
    const { served } = this.connection;
    const wanted = this.preferences.get("mode") ?? "prefix";
    const mode = served && wanted === "segment" ? "prefix" : wanted;
    this.close();
    if (this.store.current.correction) {
      applyCorrection(this.store.current);
      this.store.save("edit");
    }
    this.isTouched = false;
    this.pane = { prefix: this.typing, plain: this.plain }[mode] ?? this.segments;
    this.typing.assist = this.wants("assist");
    this.modes.show(mode);
    this.shade();
    for (const element of [this.modes.element, ...this.toggles]) element.hidden = served || !this.preferences.set;
    this.position.textContent = position;
    this.drawStanding();
    this.hint.textContent = this.pane.hint;
    this.endButton.hidden = !this.isTyping;
    if (this.slot.firstChild !== this.pane.element) this.slot.replaceChildren(this.pane.element);
    this.pane.open();
    this.listener.opened?.();
  }

  drawStanding() {
    const sentence = this.store.current;
    this.standing.textContent = isEdited(sentence) ? strings.edited : sentence.accepted ? strings.accepted : "";
    this.standing.classList.toggle("edited", isEdited(sentence));
    this.source.draw(this.store);
  }

  /** Call it when the store's matches have come. */
  matched() {
    this.source.draw(this.store);
    if (this.isTyping) this.typing.follow();
    else if (this.pane && !this.isTouched && this.store.matches[0]?.percent === 100) this.segments.open();
  }

  toggleTerm(term) {
    const { current } = this.store;
    const others = current.refusedTerms.filter((other) => other !== term);
    current.refusedTerms = others.length < current.refusedTerms.length ? others : [...others, term];
    charge(current, "click");
    this.changed("edit");
    this.open();
    this.focus();
  }

  /** It asks the model nothing more. */
  close() {
    this.pane?.close();
    this.pane = null;
    this.connection.forget();
  }

  focus() {
    this.pane?.focus();
  }

  get isTyping() {
    return this.pane === this.typing;
  }

  setMode(mode) {
    if (this.isTyping && mode !== "prefix") this.typing.finishWord();
    this.preferences.set("mode", mode);
    this.open();
    this.focus();
  }

  changed(step) {
    this.isTouched = true;
    this.store.save(step);
    this.drawStanding();
    this.listener.changed?.();
  }

  /** The second click of a double click, or a second Enter, would land on the next sentence. */
  get hasJustAccepted() {
    return !this.isTouched && performance.now() - this.acceptedAt < UNSEEN_MS;
  }

  accept(text) {
    const sentence = this.store.current;
    if (!text || this.hasJustAccepted) return;
    Object.assign(this, { acceptedAt: performance.now(), isTouched: false });
    const { keystrokes = sentence.keys, mouse_actions = sentence.mouse } = sentence.counts ?? {};
    if (sentence.accepted === text && keystrokes === sentence.keys && mouse_actions === sentence.mouse) {
      return this.listener.accepted?.(null);
    }
    charge(sentence, "accept");
    Object.assign(sentence, { accepted: text, typed: text, counts: countsOf(sentence, text) });
    for (const word of sentence.words ?? []) if (!isFixed(word)) word.state = "kept";
    this.listener.accepting?.(sentence, this.pane.protocol);
    this.store.save("accept");
    this.listener.accepted?.({ ...sentence.counts, protocol: this.pane.protocol });
  }
}
