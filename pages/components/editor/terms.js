// The glossary of a language pair: adding a term, loading a file, and looking through it.

import { h } from "../dom.js";
import { chip, counted, field } from "./controls.js";
import { download } from "./exports.js";

const MOST_LISTED = 50;

export class TermPanel {
  /** `listener` has `changed(news)` and `failed(problem)`. */
  constructor(library, socket, listener) {
    Object.assign(this, { library, socket, listener });
    this.term = h("input", { required: true, oninput: () => this.draw() });
    this.translation = h("input", { required: true });
    this.file = h("input", { type: "file", hidden: true, "aria-label": "Glossary file", onchange: () => this.load() });
    this.list = h("div", { class: "chips" });
    this.size = h("span", { class: "muted small" });
    this.whole = [
      chip("Export", () => this.export(), { "aria-label": "Export the glossary" }),
      chip("Remove all", () => this.set([], "Removed all terms.")),
    ];
    this.element = h(
      "form",
      { class: "card glossary", hidden: true, onsubmit: (event) => this.onAdd(event) },
      h(
        "div",
        { class: "fields" },
        field("Term", this.term),
        field("Its translation", this.translation),
        h("button", { class: "primary" }, "Add the term"),
      ),
      this.list,
      h(
        "div",
        { class: "actions" },
        chip("Load a table or TBX", () => this.file.click()),
        this.file,
        this.whole,
        this.size,
      ),
    );
  }

  use(about, sides, limits) {
    Object.assign(this, { about, limits });
    Object.assign(this.term, sides.source, { maxLength: limits.term });
    Object.assign(this.translation, sides.target, { maxLength: limits.term });
    if (!this.element.hidden) this.draw();
  }

  /** With whatever the user has selected on each side. */
  open(term, translation) {
    this.element.hidden = false;
    this.term.value = term.trim() || this.term.value;
    this.translation.value = translation.trim() || this.translation.value;
    this.draw();
    (this.term.value ? this.translation : this.term).focus();
  }

  get terms() {
    return this.library.glossary(this.about);
  }

  draw() {
    const { terms } = this;
    const typed = this.term.value.trim().toLowerCase();
    const found = terms.filter(([term]) => term.toLowerCase().includes(typed));
    const entry = ([term, translation]) => {
      const remove = () =>
        this.set(
          this.terms.filter((other) => other[0] !== term || other[1] !== translation),
          `Removed “${term}”.`,
        );
      return chip([h("bdi", {}, term), " → ", h("bdi", {}, translation), " ✕"], remove, {
        title: "Remove it from the glossary",
      });
    };
    this.list.replaceChildren(...found.slice(0, MOST_LISTED).map(entry));
    this.size.textContent = `${counted(terms.length, "term")}.${found.length > MOST_LISTED ? " Type one to find it." : ""}`;
    for (const one of this.whole) one.hidden = !terms.length;
  }

  set(terms, news) {
    const distinct = [...new Map(terms.map((pair) => [pair.join("\n"), pair])).values()];
    if (distinct.length > this.limits.terms) {
      return this.listener.failed(`A glossary holds at most ${counted(this.limits.terms, "term")}.`);
    }
    this.library.setGlossary(this.about, "the change to the glossary", distinct);
    this.listener.changed(news);
  }

  /** The latest translation of a term is the preferred one. */
  onAdd(event) {
    event.preventDefault();
    const pair = [this.term, this.translation].map((input) => input.value.trim());
    if (!pair.every(Boolean)) return this.listener.failed("Give both the term and its translation.");
    this.element.reset();
    this.element.hidden = true;
    this.set([pair, ...this.terms], `Added “${pair[0]}” to the glossary.`);
  }

  load() {
    const [file] = this.file.files;
    const most = 0.7 * this.limits.message; // it travels as Base64
    const [about, reader] = [this.about, new FileReader()];
    if (file.size > most) this.listener.failed(`${file.name} is larger than the limit of ${most / 1e6} MB.`);
    else reader.readAsDataURL(file);
    this.file.value = "";
    reader.onload = () => {
      const request = { action: "glossary", name: file.name, content: reader.result.split(",")[1] ?? "" };
      this.socket.tell(
        { ...request, source_lang: about.source_lang, target_lang: about.target_lang },
        ({ terms, note, error }) => {
          if (error) return this.listener.failed(error);
          if (this.about.id !== about.id)
            return this.listener.failed(`Another text was opened before ${file.name} was read. Load it again.`);
          this.set([...terms, ...this.terms], `Loaded ${counted(terms.length, "term")}. ${note}`);
        },
      );
    };
  }

  export() {
    const cell = (text) => `"${text.replace(/^(?='*[=+\-@])/, "'").replaceAll('"', '""')}"`;
    const rows = [[this.about.source_lang, this.about.target_lang], ...this.terms];
    download("glossary.csv", `\ufeff${rows.map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`);
  }
}
