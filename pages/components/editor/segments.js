// Segment mode. Each word is suggested, kept or typed; neighbours that are not suggested form one segment.

import { h } from "../dom.js";
import { fill } from "../survey/words.js";
import { button } from "./controls.js";
import { applyCorrection, heldWords, replaceWord, respace } from "./draft.js";
import { charge } from "./effort.js";
import { refuseTermsWith, wantedTerms } from "./glossary.js";
import { strings } from "./strings.js";
import { doubtClass, isFixed, joined, markChanged, wordsOf, wordsOfParts } from "./words.js";

export class SegmentPane {
  hint = strings.hint_segments;
  protocol = "segment";
  selected = null;

  /** The arguments are described at `SentenceEditor`. */
  constructor(connection, listener) {
    Object.assign(this, { connection, listener });
    this.box = h("div", {
      class: "words text",
      role: "group",
      "aria-label": strings.words_box,
      onpointerdown: (event) => (this.drag = { from: this.wordAt(event), to: this.wordAt(event) }),
      onpointermove: (event) => this.onDrag(event),
      onpointerup: (event) => this.onDrop(event),
      onpointercancel: () => {
        this.drag = null;
        this.showDrag(null);
      },
    });
    this.input = h("input", { "aria-label": strings.your_word, autocapitalize: "off", autocomplete: "off" });
    this.input.oninput = () => this.onInput();
    this.options = h("span", { class: "options" });
    this.refuseButton = button(strings.refuse_word, () => this.refuse(), { class: "chip" });
    this.panel = h(
      "form",
      { class: "chips", hidden: true, onsubmit: (event) => this.onCorrect(event) },
      this.input,
      h("button", { class: "chip" }, strings.correct),
      this.refuseButton,
      button(strings.release, () => this.release(), { class: "chip" }),
      this.options,
    );
    this.joints = h("span", { class: "options" });
    const legend = ["kept", "typed", "suggested", "changed"].map((name) =>
      h("span", { class: `word ${name}` }, strings[`word_${name}`]),
    );
    this.element = h(
      "div",
      { onkeydown: (event) => this.onKey(event) },
      this.box,
      this.panel,
      h("div", { class: "chips" }, this.joints, h("span", { class: "legend" }, legend)),
    );
  }

  open() {
    const sentence = this.store.current;
    Object.assign(this, { sentence, selected: null, refused: [] });
    const [best] = this.store.matches ?? [];
    const asWords = (text, state) => wordsOf(text).map(({ space, text }) => ({ space, text, state }));
    sentence.words ??= asWords(sentence.typed, "typed");
    sentence.finish ||= sentence.accepted === this.text && sentence.words.every(isFixed);
    const known = best?.percent === 100 ? best.translation : this.store.first;
    if (sentence.words.some(isFixed) || !known) return this.rewrite();
    sentence.words = asWords(known, "suggested");
    this.connection.forget();
    this.draw(false);
  }

  close() {}

  focus() {}

  get words() {
    return this.sentence.words;
  }

  get text() {
    return joined(this.words).trim();
  }

  /** One step for undoing. */
  edit(change) {
    change();
    respace(this.words);
    this.listener.began();
    this.listener.changed("edit");
  }

  rewrite() {
    const [runs, held] = [[], heldWords(this.words)];
    for (const word of held) {
      if (held.includes(this.words[this.words.indexOf(word) - 1])) runs.at(-1).push(word);
      else runs.push([word]);
    }
    const texts = runs.map((run) => joined(run).trimStart());
    const prefix = held.includes(this.words[0]) ? texts.shift() : "";
    const chosen = held.filter(isFixed).indexOf(this.words[this.selected]);
    this.draw(true);
    const finish = this.sentence.finish && runs.length > 0;
    this.connection.suggest(
      { ...this.store.passage, prefix, segments: texts, complete: true, finish, terms: wantedTerms(this.store) },
      (reply) => {
        if (reply.parts) this.take(reply.parts, held, chosen);
        if (reply.doubts) {
          const doubts = new Map(reply.doubts);
          for (const word of this.words) word.probability = doubts.get(word.start);
        }
        if (!reply.done) this.draw(false);
        else if (this.selected !== null) this.offer();
        if (reply.parts) this.listener.suggested(reply);
      },
    );
  }

  /** The words that were `sent` keep their states, and the `chosen` fixed one stays selected. */
  take(parts, sent, chosen) {
    const states = sent.map(({ state, anchored }) => ({ state, anchored }));
    const fresh = wordsOfParts(parts).map(({ space, text, start, fixed }) => {
      return { space, text, start, ...(fixed ? (states.shift() ?? { state: "kept" }) : { state: "suggested" }) };
    });
    this.sentence.words = markChanged(fresh, this.words.some((word) => !isFixed(word)) ? this.words : []);
    const selected = fresh.indexOf(fresh.filter(isFixed)[chosen]);
    this.selected = selected < 0 ? null : selected;
    if (this.sentence.correction) this.sentence.correction.index = selected;
  }

  draw(busy) {
    const { words } = this;
    const focused = this.box.getRootNode().activeElement?.dataset.index;
    const nodes = words.flatMap((word, index) => {
      const classes = [
        "word",
        word.state,
        word.changed && "changed",
        !isFixed(word) && doubtClass(word.probability),
        index === this.selected && "selected",
      ];
      const attributes = {
        class: classes.filter(Boolean).join(" "),
        role: "button",
        tabindex: 0,
        "data-index": index,
        "aria-pressed": String(isFixed(word)),
      };
      const inside = isFixed(word) && isFixed(words[index - 1]);
      return [inside ? h("span", { class: word.state }, word.space) : word.space, h("span", attributes, word.text)];
    });
    this.box.replaceChildren(...nodes.filter(Boolean));
    this.busy = busy;
    this.box.setAttribute("aria-busy", busy);
    this.box.querySelector(`[data-index="${focused}"]`)?.focus();
    this.panel.hidden = this.selected === null;
    this.joints.replaceChildren(
      ...this.gaps().map((gap) => button(gap.label, () => this.remove(gap), { class: "chip joint" })),
    );
    this.listener.drawn();
  }

  /** The suggested stretches beside kept words. Their buttons stand below, so that keeping a word moves no other. */
  gaps() {
    const { words } = this;
    const found = [];
    for (let start = 0, end = 0; start < words.length; start = end + 1) {
      for (end = start; end < words.length && !isFixed(words[end]); ) end++;
      if (end === start || end - start === words.length) continue;
      const wording = !start ? strings.start_at : end === words.length ? strings.end_after : strings.merge;
      const label = fill(wording, { last: words[start - 1]?.text, next: words[end]?.text });
      found.push({ first: words[start], size: end - start, label });
    }
    return found;
  }

  wordAt({ clientX, clientY }) {
    const index = this.box.getRootNode().elementFromPoint(clientX, clientY)?.dataset.index;
    return index === undefined ? null : Number(index);
  }

  onDrag(event) {
    if (this.drag?.from == null || !event.buttons) return;
    this.drag.to = this.wordAt(event) ?? this.drag.to;
    this.showDrag(this.drag);
  }

  showDrag(drag) {
    for (const word of this.box.querySelectorAll(".word")) {
      word.classList.toggle(
        "dragged",
        Boolean(drag) && (word.dataset.index - drag.from) * (word.dataset.index - drag.to) <= 0,
      );
    }
  }

  onDrop(event) {
    const { from, to } = this.drag ?? {};
    this.drag = null;
    if (from != null) this.keep(event.shiftKey ? (this.selected ?? from) : from, to, event.pointerType === "mouse");
  }

  onKey(event) {
    const { index } = event.target.dataset;
    if (index !== undefined && ["Enter", " "].includes(event.key))
      this.keep(event.shiftKey ? (this.selected ?? +index) : +index, +index, true);
    else return;
    event.preventDefault();
  }

  /** Selecting a word that was kept already costs its click only once something is done with it. */
  chargeSelection() {
    if (!this.clickCounted) charge(this.sentence, "click");
    this.clickCounted = true;
  }

  onInput() {
    if (this.selected === null) return; // the browser's undo reaches the hidden field too
    const [index, text] = [this.selected, this.input.value.trim()];
    this.chargeSelection();
    this.sentence.correction = text === this.words[index].text ? null : { index, text };
    this.listener.changed("typing");
  }

  /** Whether there was a word being typed. */
  commit() {
    if (!this.sentence.correction) return false;
    this.edit(() => applyCorrection(this.sentence));
    this.selected = null;
    return true;
  }

  get isAwaiting() {
    return this.busy && this.connection.waiting && this.connection.ready;
  }

  /** With the word that is being typed, and with the gaps as they are shown. */
  acceptShown() {
    if (this.isAwaiting) return;
    this.connection.forget();
    this.commit();
    this.draw(false);
    this.listener.accept(this.text);
  }

  keep(from, to, focus) {
    if (this.isAwaiting) return this.showDrag(null); // these words are about to be replaced
    if (this.busy) this.connection.forget(); // a late reply would undo what is kept now
    const { selected, clickCounted } = this;
    if (from === to && from === selected) return this.sentence.correction ? this.input.focus() : this.release();
    const chosen = this.words.slice(Math.min(from, to), Math.max(from, to) + 1);
    const fresh = chosen.filter((word) => !isFixed(word));
    const corrected = this.commit();
    if (fresh.length) {
      // A segment costs two clicks, and with Shift the first of them has been counted.
      const goesOn = from === selected && clickCounted;
      charge(this.sentence, fresh.length > 1 && !goesOn ? "several words" : "click");
      this.edit(() => {
        for (const word of fresh) word.state = "kept";
      });
    }
    const index = from === to ? this.words.indexOf(chosen[0]) : null;
    Object.assign(this, { selected: index, refused: [], clickCounted: fresh.length > 0 });
    if (corrected) this.rewrite();
    else this.draw(false);
    if (index === null) return;
    this.input.value = chosen[0].text;
    if (focus) this.input.select();
    if (!corrected) this.offer();
  }

  offer() {
    const index = this.selected;
    this.options.replaceChildren();
    this.refuseButton.disabled = true;
    const request = {
      prefix: joined(this.words.slice(0, index)),
      complete: true,
      reject: [this.words[index].text, ...this.refused],
    };
    this.connection.alternatives({ ...this.store.passage, ...request }, (options) => {
      if (index !== this.selected) return;
      this.choices = options.map(({ word, prefix }) => prefix.slice(request.prefix.length) || word);
      this.refuseButton.disabled = !options.length;
      this.options.replaceChildren(
        ...this.choices.map((text) => button(text.trim(), () => this.choose(text), { class: "chip option" })),
      );
    });
  }

  refuse() {
    const { text } = this.words[this.selected];
    this.refused = [...this.refused, text].slice(-40);
    refuseTermsWith(this.store, text);
    this.choose(this.choices[0], true);
  }

  choose(text, staySelected = false) {
    this.chargeSelection();
    charge(this.sentence, "click");
    this.sentence.correction = null;
    this.edit(() => replaceWord(this.sentence, this.selected, text, "kept"));
    this.input.value = this.words[this.selected].text;
    this.selected = staySelected ? this.selected : null;
    this.options.replaceChildren();
    this.refuseButton.disabled = true;
    this.rewrite();
  }

  onCorrect(event) {
    event.preventDefault();
    if (this.commit()) return this.rewrite();
    this.selected = null;
    this.draw(false);
  }

  release() {
    charge(this.sentence, "click");
    this.edit(() => {
      if (this.selected === this.words.length - 1) this.sentence.finish = false;
      this.words[this.selected].state = "suggested";
      this.sentence.correction = null;
    });
    this.selected = null;
    this.draw(false);
  }

  remove({ first, size }) {
    if (this.isAwaiting) return;
    this.commit();
    const start = this.words.indexOf(first);
    const isLast = start + size === this.words.length;
    charge(this.sentence, isLast ? "cut off" : size > 1 ? "several words" : "click");
    this.edit(() => {
      this.sentence.finish ||= isLast;
      this.words.splice(start, size);
    });
    this.selected = null;
    this.rewrite();
  }
}
