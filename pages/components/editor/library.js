// The texts that this browser holds. A browser's guests share one library, and its researcher has another.

import { History, newKey } from "./history.js";
import { migrate } from "./migrations.js";

/** de-DE and de have one memory and one glossary. */
export const pairOf = ({ source_lang, target_lang }) =>
  [source_lang, target_lang].map((tag) => tag.split("-")[0]).join(" ");

export class Library {
  constructor(storage, owner) {
    Object.assign(this, { storage, owner, history: new History(storage) });
    migrate(storage);
  }

  key(...parts) {
    return [this.owner, ...parts].join(":");
  }

  get(...parts) {
    return this.storage.get(this.key(...parts));
  }

  /** For what needs no undoing, such as the place at which a text is open. */
  note(name, value) {
    this.storage.set(this.key(name), value);
  }

  /** Also the deleted ones. The latest first. */
  texts() {
    const prefix = this.key("text", "");
    const found = this.storage.keys().filter((key) => key.startsWith(prefix));
    const texts = found.map((key) => this.storage.get(key)).filter(Boolean);
    return texts.sort((one, other) => other.created - one.created);
  }

  /** A text's sentences, each with whatever work is stored for it. */
  sentencesOf(text) {
    return text.sentences.map((sentence) => ({ ...this.get("sentence", sentence.id), ...sentence }));
  }

  /** Each of `sentences` has a `source`, and the `gap` after it. */
  add(about, sentences) {
    const taken = new Set(this.texts().map(({ name }) => name));
    let name = about.name;
    for (let number = 2; taken.has(name); number++) name = `${about.name} (${number})`;
    const text = { ...about, name, id: newKey(), created: Date.now() };
    text.sentences = sentences.map((sentence) => ({ ...sentence, id: newKey() }));
    this.storage.set(this.key("text", text.id), text);
    return text.id;
  }

  change(id, label, changes) {
    const text = this.get("text", id);
    if (text) this.history.write(label, { [this.key("text", id)]: { ...text, ...changes } });
  }

  /** For good, and only from among the deleted ones. */
  erase(id) {
    const text = this.get("text", id);
    if (!text?.deleted) return;
    for (const sentence of text.sentences) this.storage.set(this.key("sentence", sentence.id), null);
    for (const kind of ["text", "place"]) this.storage.set(this.key(kind, id), null);
    Object.assign(this.history, { done: [], undone: [] });
  }

  /** The accepted sentences of the texts that are not deleted, the latest last. */
  accepted(wanted = () => true) {
    const sentences = this.texts().flatMap((text) => (!text.deleted && wanted(text) ? this.sentencesOf(text) : []));
    return sentences.filter(({ accepted }) => accepted).sort((one, other) => one.acceptedAt - other.acceptedAt);
  }

  /** Pairs of a term and its translation. */
  glossary(languages) {
    return this.get("glossary", pairOf(languages))?.terms ?? [];
  }

  setGlossary(languages, label, terms) {
    this.history.write(label, { [this.key("glossary", pairOf(languages))]: { terms } });
  }
}
