// The list of a library's texts. A deleted one stays until it is deleted for good.

import { h } from "../dom.js";
import { button, chip, counted } from "./controls.js";

export class Shelf {
  element = h("div", { class: "card shelf", hidden: true });

  /** `listener` has `open(id)`, `edit(text)` and `changed()`. */
  constructor(library, listener) {
    Object.assign(this, { library, listener });
  }

  draw(languages) {
    const { kept = [], deleted = [] } = Object.groupBy(this.library.texts(), (text) =>
      text.deleted ? "deleted" : "kept",
    );
    const rows = (texts) => texts.map((text) => this.row(text, languages));
    const wasOpen = this.element.querySelector("details")?.open;
    const bin = h("details", { open: wasOpen }, h("summary", {}, `Deleted texts (${deleted.length})`), rows(deleted));
    const note = kept.length ? "They are kept in this browser only." : "There is no text in this browser.";
    this.element.replaceChildren(...rows(kept), h("p", { class: "muted small" }, note), deleted.length ? bin : "");
  }

  row(text, languages) {
    const { library, listener } = this;
    const accepted = library.sentencesOf(text).filter((sentence) => sentence.accepted).length;
    const progress = `${accepted} of ${counted(text.sentences.length, "sentence")} accepted`;
    const about = h("div", { class: "muted small" }, `${languages.pair(text)}. ${progress}.`);
    const then = (act) => (event) => {
      if (event.detail > 1) return; // another row has moved under the pointer
      act();
      listener.changed();
    };
    const erase = () => confirm(`Delete “${text.name}” and its translations for good?`) && library.erase(text.id);
    const actions = text.deleted
      ? [
          chip(
            "Restore",
            then(() => library.change(text.id, "restoring", { deleted: false })),
          ),
          chip("Delete for good", then(erase)),
        ]
      : [
          chip("Name and languages", () => listener.edit(text)),
          chip(
            "Delete",
            then(() => library.change(text.id, "deleting", { deleted: true })),
          ),
        ];
    const name = h("bdi", {}, text.name);
    const title = text.deleted ? h("b", {}, name) : button(name, () => listener.open(text.id), { class: "link" });
    return h(
      "div",
      { class: "bar", role: "group", "aria-label": text.name },
      h("div", {}, title, about),
      h("div", { class: "chips" }, actions),
    );
  }
}
