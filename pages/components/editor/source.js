// The source with its terms marked, and the earlier translations that are close to it.

import { h } from "../dom.js";
import { button } from "./controls.js";

const MOST_SHOWN = 3;
const TAGS = { same: "span", removed: "del", added: "ins" };

export class SourceView {
  text = h("div", { class: "source text" });
  terms = h("div", { class: "chips terms" });
  element = h("div", {}, this.text, this.terms);
  matches = h("div", { class: "matches" });
  languages = { source: {}, target: {} };

  /** `onTerm` gets a term that the user refuses, or wants again. */
  constructor(onTerm) {
    this.onTerm = onTerm;
  }

  draw({ current: { source, refusedTerms }, terms = [], matches }) {
    const state = [source, terms, matches, refusedTerms.join("\n"), this.languages];
    if (this.drawn?.every((part, index) => part === state[index])) return; // it is asked at every key
    this.drawn = state;
    const pieces = terms.flatMap(({ start, end, translations }, index) => [
      source.slice(terms[index - 1]?.end ?? 0, start),
      h("mark", { title: translations.join(", ") }, source.slice(start, end)),
    ]);
    Object.assign(this.text, this.languages.source).replaceChildren(...pieces, source.slice(terms.at(-1)?.end ?? 0));
    const distinct = new Map(terms.map((term) => [term.source, term]));
    this.terms.replaceChildren(
      ...[...distinct.values()].map((term) => this.chip(term, refusedTerms.includes(term.source))),
    );
    const close = (matches ?? []).filter(({ differences }) => differences.length).slice(0, MOST_SHOWN);
    this.matches.replaceChildren(...close.map((match) => this.row(match)));
  }

  chip({ source, translations }, refused) {
    const title = refused ? "Use this term again" : "Do without this term in this sentence";
    const label = [h("bdi", {}, source), " → ", h("bdi", {}, translations.join(", "))];
    return button(label, () => this.onTerm(source), { class: "chip term", "aria-pressed": String(!refused), title });
  }

  row({ percent, origin, differences, translation }) {
    const changes = differences.map(([kind, text]) => h(TAGS[kind], {}, text));
    return h(
      "div",
      { class: "match" },
      h("div", {}, h("b", {}, `${percent}% match`), h("div", { class: "muted small text" }, origin || "your own")),
      h("div", { class: "text muted", ...this.languages.source }, changes),
      h("div", { class: "text", ...this.languages.target }, translation),
    );
  }
}
