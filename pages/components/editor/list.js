// The text's sentences beside their translations.

import { h } from "../dom.js";
import { draftOf, isEdited } from "./draft.js";

export class SentenceList {
  element = h("div", { class: "list" });

  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  drawDraft(sentence) {
    const shown = this.element.querySelector("[aria-current] .draft");
    if (shown && sentence) shown.textContent = draftOf(sentence);
  }

  draw(sentences, current, languages) {
    const rows = sentences.map((sentence, index) =>
      h(
        "button",
        { class: "row", onclick: () => this.onChoose(index), "aria-current": index === current && "true" },
        h(
          "span",
          { class: "muted small" },
          `${index + 1}${sentence.accepted === null ? "" : isEdited(sentence) ? " ✎" : " ✓"}`,
        ),
        h("span", { class: "text", ...languages.source }, sentence.source),
        h(
          "span",
          { class: `text result${sentence.accepted ? "" : " draft"}`, ...languages.target },
          sentence.accepted ?? draftOf(sentence),
        ),
      ),
    );
    const list = this.element;
    const { scrollTop } = list;
    list.replaceChildren(...rows);
    const top = rows[current]?.offsetTop ?? 0;
    list.scrollTop = top < scrollTop || top > scrollTop + list.clientHeight - 60 ? top - 100 : scrollTop;
  }
}
