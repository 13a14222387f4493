// Prefix mode. A plain textarea holds what was typed, so undo, paste and input methods are the browser's own.

import { h } from "../dom.js";
import { offsetAt } from "./caret.js";
import { button } from "./controls.js";
import { charge, strike } from "./effort.js";
import { refuseTermsWith, wantedTerms } from "./glossary.js";
import { strings } from "./strings.js";
import { doubtClass, joined, wordsOf } from "./words.js";

export class TypingPane {
  assist = false;
  suggestion = null;
  doubts = new Map();

  /** The arguments are described at `SentenceEditor`. */
  constructor(connection, listener) {
    Object.assign(this, { connection, listener });
    this.input = h("textarea", {
      "aria-label": strings.translation_box,
      spellcheck: "false",
      autocapitalize: "off",
      oninput: (event) => this.onInput(event),
      onbeforeinput: (event) => {
        this.partFromAlternative(event);
        this.typeOverSpace(event);
      },
      onkeydown: (event) => this.onKey(event),
      oncompositionstart: () => (this.beforeComposing = this.suggestion),
      oncompositionend: () => this.onComposed(),
    });
    this.echo = h("span", { class: "echo" });
    this.ghost = h("span", { class: "ghost", onpointerdown: (event) => this.onPoint(event) });
    // The <wbr> keeps an unfinished word on the line where the textarea has it.
    this.box = h(
      "div",
      { class: "typing" },
      this.input,
      h("div", { class: "mirror text", "aria-hidden": "true" }, this.echo, h("wbr"), this.ghost, "\u200b"),
    );
    this.options = h("span", { class: "options" });
    const keepFocus = { onpointerdown: (event) => event.preventDefault(), class: "chip" };
    this.refuseButton = button(strings.refuse_word, () => this.nextWord && this.refuse("click"), keepFocus);
    this.tools = [
      button(strings.take_word, () => this.nextWord && this.takeWord("click"), keepFocus),
      this.refuseButton,
    ];
    this.element = h("div", {}, this.box, h("div", { class: "chips" }, this.tools, this.options));
  }

  get hint() {
    return this.connection.served ? strings.hint_served : strings.hint_typing;
  }

  get protocol() {
    return this.assist ? "character + assist" : "character";
  }

  open() {
    const sentence = this.store.current;
    this.sentence = sentence;
    this.refuseButton.hidden = this.connection.served;
    if (sentence.words) {
      const last = sentence.words.findLastIndex(({ state }) => state !== "suggested");
      Object.assign(sentence, { typed: joined(sentence.words.slice(0, last + 1)), words: null, finish: false });
    }
    this.input.value = sentence.typed;
    Object.assign(this, { suggestion: null, doubts: new Map(), partial: false, pointedAt: null, chosen: null });
    this.spaced = null;
    this.follow();
  }

  close() {
    clearTimeout(this.offering);
  }

  focus() {
    this.input.focus({ preventScroll: true });
  }

  /** What the user sees, and so what Enter accepts. */
  get text() {
    return (this.suggestion ?? this.input.value).trim();
  }

  /** The suggestion, or the rest of it, is still on its way. */
  get busy() {
    return this.suggestion === null || this.partial;
  }

  get nextWord() {
    return wordsOf(this.suggestion ?? "").find(({ end }) => end > this.input.value.length);
  }

  onInput(event) {
    const { sentence, input } = this;
    sentence.typed = input.value;
    this.spaced = null;
    if (!this.inserting) {
      charge(sentence, "key");
      if (event.inputType?.startsWith("insert") && !event.isComposing) this.strikeUnless(this.suggestion);
    }
    this.listener.began(event);
    this.follow();
    this.listener.changed("typing");
  }

  strikeUnless(foreseen) {
    const { value, selectionStart } = this.input;
    if (!foreseen?.startsWith(value)) strike(this.sentence, value.slice(0, selectionStart));
  }

  /** An input method's keys are only a way to its characters, so only those can be a correction. */
  onComposed() {
    if (this.input.selectionStart) this.strikeUnless(this.beforeComposing);
    this.listener.changed("typing");
  }

  /** A translation that needs no model: the accepted one, an exact match, or one that was written ahead. */
  get known() {
    const [best] = this.store.matches ?? [];
    const fits = (text) => text?.startsWith(this.input.value) && !this.rejection().reject?.length;
    const exact = best?.percent === 100 ? best.translation : null;
    return [this.sentence.accepted, exact, this.prepared?.suggestion, this.store.first].find(fits);
  }

  /** A key that agrees with the suggestion needs no model. After any other, nothing shows until the new one is there. */
  follow() {
    const earlier = this.prepared;
    this.prepared = this.store.prepared?.(this.assist);
    if (earlier && !this.prepared && earlier.suggestion === this.suggestion) this.suggestion = null;
    const { known } = this;
    if (
      known &&
      known !== this.suggestion &&
      (known === this.input.value || !this.suggestion?.startsWith(this.input.value))
    ) {
      const doubts = new Map(known === this.prepared?.suggestion ? this.prepared.doubts : []);
      Object.assign(this, { suggestion: known, partial: false, doubts });
      this.connection.forget();
    }
    if (this.suggestion?.startsWith(this.input.value)) {
      this.draw();
      this.listener.answered();
      this.offerSoon();
      return;
    }
    this.suggestion = null;
    this.draw();
    const { assist, store } = this;
    if (store.matches === null) return;
    const matches = (store.matches ?? []).map(({ source, translation }) => [source, translation]);
    const request = { ...store.passage, prefix: this.input.value, assist, terms: wantedTerms(store) };
    if (assist) Object.assign(request, { memory: store.memory(), matches });
    if (this.chosen === request.prefix) request.complete = true;
    this.connection.suggest({ ...request, ...this.rejection() }, (reply) => {
      if (reply.start || reply.parts) {
        this.suggestion = reply.start ?? reply.parts.join("");
        Object.assign(this, { partial: !reply.parts, doubts: new Map() });
      }
      if (reply.doubts) this.doubts = new Map(reply.doubts);
      if (reply.done) this.offerSoon(0);
      else this.draw();
      if (reply.parts) this.listener.suggested(reply);
      if (reply.parts && this.chosen === this.input.value && this.suggestion[this.chosen.length] === " ")
        this.addSpace();
    });
  }

  /** An alternative is a whole word. Whether a space follows it shows only with the next suggestion, or the next key. */
  takeAlternative(prefix) {
    this.chosen = prefix;
    this.insert(prefix.slice(this.input.value.length), "click");
  }

  partFromAlternative({ inputType, data }) {
    const { value, selectionStart } = this.input;
    if (this.inserting || this.chosen !== value || inputType !== "insertText" || selectionStart < value.length) return;
    if (/^\S/.test(data) && wordsOf(value + data[0]).length === wordsOf(value).length)
      this.input.setRangeText(" ", value.length, value.length, "end");
    this.chosen = null;
  }

  /** A taken word brings its space along, which the user's own space, comma or full stop replaces. */
  typeOverSpace({ inputType, data }) {
    const { value, selectionStart } = this.input;
    if (this.inserting || this.spaced !== value || inputType !== "insertText" || selectionStart < value.length) return;
    if (/^[ ,.]$/.test(data)) this.input.setSelectionRange(value.length - 1, value.length);
  }

  addSpace() {
    this.chosen = null;
    if (this.input.matches(":focus") && this.input.selectionStart === this.input.value.length) this.insert(" ");
  }

  /** Refused words stay refused for as long as the user is at their place. */
  rejection() {
    const { rejected, typed } = this.sentence;
    const last = wordsOf(typed).at(-1);
    if (this.connection.served) return {};
    if (rejected?.after === typed.trimEnd()) return { reject: rejected.words, complete: true };
    const inside = last?.end === typed.length && rejected?.after === typed.slice(0, last.start).trimEnd();
    return inside ? { reject: rejected.words.filter((word) => word !== last.text) } : {};
  }

  draw() {
    const typed = this.input.value;
    const ahead = [];
    let at = typed.length;
    for (const { start, end } of wordsOf(this.suggestion ?? "")) {
      const shade = end > at && doubtClass(this.doubts.get(start));
      if (!shade) continue;
      ahead.push(
        this.suggestion.slice(at, Math.max(at, start)),
        h("span", { class: shade }, this.suggestion.slice(Math.max(at, start), end)),
      );
      at = end;
    }
    this.echo.textContent = typed;
    this.ghost.replaceChildren(...ahead, this.suggestion?.slice(at) ?? "");
    // The box keeps its height while a suggestion is on its way, so that nothing below it jumps.
    this.box.style.minHeight = this.busy ? `${this.height ?? 0}px` : "";
    this.box.setAttribute("aria-busy", this.busy);
    if (!this.busy) requestAnimationFrame(() => (this.height = this.box.offsetHeight));
    this.options.replaceChildren();
    for (const tool of this.tools) tool.disabled = this.suggestion !== null && !this.nextWord;
    this.listener.drawn();
  }

  offerSoon(delay = 200) {
    clearTimeout(this.offering);
    this.offering = setTimeout(() => {
      const [typed, word] = [this.input.value, this.nextWord];
      if (!word || this.connection.served || this.connection.waiting) return;
      const request = {
        prefix: typed,
        complete: word.start >= typed.length,
        reject: [word.text, ...(this.rejection().reject ?? [])],
      };
      this.connection.alternatives({ ...this.store.passage, ...request }, (options) => {
        if (typed !== this.input.value) return this.offerSoon();
        const keepFocus = { class: "chip option", onpointerdown: (event) => event.preventDefault() };
        this.options.replaceChildren(
          ...options.map(({ word, prefix }) => button(word, () => this.takeAlternative(prefix), keepFocus)),
        );
      });
    }, delay);
  }

  /** Through the browser's own command, which is the only way onto its undo stack. */
  insert(text, action) {
    if (action) charge(this.sentence, action);
    this.focus();
    this.input.setSelectionRange(this.input.value.length, this.input.value.length);
    this.inserting = true;
    if (text) document.execCommand("insertText", false, text);
    else this.listener.changed("typing");
    this.inserting = false;
    this.spaced = text.endsWith(" ") ? this.input.value : null;
  }

  takeWord(action) {
    const end = this.nextWord.end + (this.suggestion[this.nextWord.end] === " " ? 1 : 0);
    this.insert(this.suggestion.slice(this.input.value.length, end), action);
  }

  /** Segments are whole words. */
  finishWord() {
    const word = this.nextWord;
    if (word?.start < this.input.value.length) this.sentence.typed = this.suggestion.slice(0, word.end);
  }

  refuse(action) {
    const { sentence, nextWord } = this;
    const after = this.suggestion.slice(0, nextWord.start).trimEnd();
    const earlier = sentence.rejected?.after === after ? sentence.rejected.words : [];
    sentence.rejected = { after, words: [...earlier, nextWord.text].slice(-40) };
    refuseTermsWith(this.store, nextWord.text);
    charge(sentence, action);
    this.suggestion = null;
    this.follow();
    this.listener.changed("edit");
  }

  /** A suggestion that is about to appear has not been seen, and so cannot be accepted. */
  get isAwaiting() {
    return this.busy && (this.connection.waiting || this.store.matches === null) && this.connection.ready;
  }

  acceptShown() {
    if (!this.isAwaiting) this.listener.accept(this.text);
  }

  /** Drops the grey text. Where a click has just marked the end, that click was the cut. */
  acceptTyped() {
    const typed = this.input.value.trim();
    if (typed && typed !== this.text && this.pointedAt !== this.input.value) charge(this.sentence, "cut off");
    this.listener.accept(typed);
  }

  onKey(event) {
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter") {
      if (event.ctrlKey || event.metaKey) this.acceptTyped();
      else if (!event.repeat) this.acceptShown();
    } else if (event.key === "Tab" && !event.shiftKey && (this.nextWord || this.isAwaiting)) {
      if (this.nextWord) this.takeWord("key");
    } else if (event.key === "Escape" && this.nextWord && !this.connection.served) this.refuse("key");
    else return;
    event.preventDefault();
  }

  /** A click in the grey text takes everything before it. */
  onPoint(event) {
    event.preventDefault();
    this.insert(this.ghost.textContent.slice(0, offsetAt(this.ghost, event, this.input.dir)), "click");
    this.pointedAt = this.input.value;
  }
}
