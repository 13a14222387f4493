// The form for a new text, or for an existing one's name and languages. What is typed into it is kept.

import { h } from "../dom.js";
import { button, field } from "./controls.js";

const NAME_WORDS = 6;

export class TextForm {
  /** `listener` has `opened(id)`, `cancelled()` and `failed(problem)`. */
  constructor(library, socket, listener) {
    Object.assign(this, { library, socket, listener });
    this.name = h("input", { maxlength: 100, dir: "auto" });
    this.from = h("select");
    this.to = h("select");
    this.origin = h("select");
    this.first = h("input", { type: "number", min: 1, value: 1, required: true });
    this.input = h("textarea", {
      rows: 7,
      dir: "auto",
      "aria-label": "Your text",
      placeholder: "Paste or type the text.",
    });
    this.submit = h("button", { class: "primary" });
    this.element = h(
      "form",
      { class: "card", hidden: true, oninput: () => this.changed(), onsubmit: (event) => this.onSubmit(event) },
      this.input,
      h(
        "div",
        { class: "fields" },
        [field("From", this.from), field("To", this.to), field("Name", this.name)],
        [field("Or take a corpus", this.origin), field("From entry", this.first)],
      ),
      h(
        "div",
        { class: "actions" },
        this.submit,
        button("Cancel", () => listener.cancelled()),
      ),
    );
  }

  /** `about` is the text to change, or else has the languages to start with. */
  open(about, { corpora, limits, guest_key }, languages) {
    Object.assign(this, { id: about.id, corpora, limits, languages });
    const draft = (!about.id && this.library.get("draft")) || {};
    const start = guest_key === null ? { ...about, ...draft } : about;
    languages.fill(this.from, start.source_lang);
    languages.fill(this.to, start.target_lang);
    this.isFixed = guest_key !== null && !about.id;
    this.name.value = about.name ?? draft.name ?? "";
    this.name.placeholder = about.id ? "" : "Its first words";
    this.input.value = draft.text ?? "";
    this.input.hidden = Boolean(about.id);
    const options = corpora.map(([name], index) => h("option", { value: index }, name));
    this.origin.replaceChildren(h("option", { value: "" }, "None"), ...options);
    this.origin.parentElement.hidden = Boolean(about.id) || !corpora.length;
    this.close();
    this.draw();
  }

  close() {
    this.callOff?.();
    this.submit.disabled = false;
    this.submit.textContent = this.id ? "Save" : "Use this text";
  }

  focus() {
    (this.id ? this.name : this.input).focus();
  }

  get corpus() {
    return this.origin.value ? this.corpora[this.origin.value] : null;
  }

  get about() {
    return { name: this.name.value.trim(), source_lang: this.from.value, target_lang: this.to.value };
  }

  draw() {
    const { corpus } = this;
    if (corpus) {
      this.languages.fill(this.from, corpus[1]);
      this.languages.fill(this.to, corpus[2]);
    }
    for (const select of [this.from, this.to]) select.disabled = this.isFixed || Boolean(corpus);
    this.input.disabled = Boolean(corpus);
    this.first.parentElement.hidden = this.first.disabled = !corpus;
    this.first.max = corpus?.[3] ?? "";
  }

  changed() {
    this.draw();
    if (!this.id) this.library.note("draft", this.input.value ? { ...this.about, text: this.input.value } : null);
  }

  onSubmit(event) {
    event.preventDefault();
    const { about, corpus, listener, library, limits } = this;
    const text = this.input.value;
    if (this.id) {
      library.change(this.id, "the change of name or languages", { ...about, name: about.name || "Untitled" });
      return listener.opened(this.id);
    }
    if (!corpus && !text.trim()) return listener.failed("Paste or type a text first.");
    if (!corpus && text.length > limits.text) {
      return listener.failed(`A text holds at most ${limits.text.toLocaleString("en")} characters. Paste it in parts.`);
    }
    const first = Number(this.first.value);
    const request = corpus ? { action: "from corpus", corpus: corpus[0], first } : { action: "split", text };
    about.name ||= corpus
      ? `${corpus[0]}, from entry ${first}`
      : text
          .trim()
          .split(/[\r\n]/, 1)[0]
          .trim()
          .split(/\s+/, NAME_WORDS)
          .join(" ")
          .slice(0, 60);
    Object.assign(this.submit, { disabled: true, textContent: "Waiting for the server…" });
    this.callOff = this.socket.tell({ ...request, ...about }, ({ sentences, error }) => {
      this.close();
      if (error || !sentences.length) return listener.failed(error ?? "This text has no sentence.");
      const id = library.add({ ...about, corpus: corpus?.[0] }, sentences);
      if (!corpus && !library.storage.forgetful) library.note("draft", null);
      listener.opened(id);
    });
  }
}
