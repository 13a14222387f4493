// One text of the library, open at a sentence. It is the `SentenceEditor`'s store.

import { blankSentence, draftOf } from "./draft.js";
import { joinedCounts } from "./effort.js";
import { termsIn } from "./glossary.js";
import { newKey } from "./history.js";
import { pairOf } from "./library.js";

const ACCEPTANCE = ["accepted", "acceptedAt", "counts", "report"];

export class OpenText {
  /** The current sentence's, the closest first. Null while they are being looked up. */
  matches = [];
  /** Translations from a corpus, for the assist. */
  lent = [];
  contextSize = 0;

  constructor(library, id, limits) {
    Object.assign(this, { library, id, limits, index: library.get("place", id) ?? 0 });
    this.read();
  }

  /** Takes everything from storage again. It stays at its sentence, if that is still there. */
  read() {
    const at = this.current?.id;
    this.about = this.library.get("text", this.id);
    this.isThere = Boolean(this.about) && !this.about.deleted;
    if (!this.isThere) return;
    this.sentences = this.library.sentencesOf(this.about).map((sentence) => ({ ...blankSentence(), ...sentence }));
    const index = this.sentences.findIndex(({ id }) => id === at);
    this.glossary = this.library.glossary(this.about);
    this.accepted = this.library.accepted((other) => pairOf(other) === pairOf(this.about));
    this.moveTo(index < 0 ? Math.min(this.index, this.sentences.length - 1) : index);
  }

  /** Only this one, which is not the current one. */
  reload(sentence) {
    const index = this.sentences.indexOf(sentence);
    this.sentences[index] = {
      ...blankSentence(),
      ...this.library.get("sentence", sentence.id),
      ...this.about.sentences[index],
    };
  }

  moveTo(index) {
    this.index = index;
    this.terms = termsIn(this.current.source, this.glossary);
  }

  go(index) {
    this.moveTo(index);
    this.library.note(`place:${this.id}`, index);
  }

  get current() {
    return this.sentences?.[this.index];
  }

  /** The current source, and those before it in its document that the prompt wants. */
  get passage() {
    return this.passageAt(this.index);
  }

  passageAt(index) {
    const { sentences } = this;
    const current = sentences[index];
    const earlier = sentences.slice(Math.max(0, index - this.contextSize), index);
    const inDocument = earlier.filter((sentence) => sentence.document === current.document);
    return { source: current.source, context: inDocument.map(({ source }) => source) };
  }

  /** Where to go on: the next sentence that is not accepted, or else the first, or else this one. */
  get nextOpen() {
    const open = (after) => this.sentences.findIndex(({ accepted }, index) => accepted === null && index > after);
    return [open(this.index), open(-1), this.index].find((index) => index >= 0);
  }

  /** The other accepted sentences of this language pair, the latest last, as far as a message holds them. */
  get pairs() {
    let room = this.limits.message / 3;
    const fits = ({ id, source, accepted }) => {
      if (id === this.current.id || Math.max(source.length, accepted.length) > this.limits.sentence) return false;
      room -= source.length + accepted.length + 8;
      return room > 0;
    };
    const kept = this.accepted.toReversed().filter(fits);
    return kept.reverse().map(({ source, accepted }) => [source, accepted]);
  }

  /** The translations accepted so far, the latest last. */
  memory() {
    const own = this.accepted.filter(({ id }) => id !== this.current.id).slice(-this.limits.remembered);
    return [...this.lent, ...own.map(({ accepted }) => accepted)].slice(-this.limits.remembered);
  }

  keyOf(sentence) {
    return this.library.key("sentence", sentence.id);
  }

  /** `step` is "typing", "edit" or "accept". */
  save(step) {
    const sentence = this.current;
    const stored = this.library.storage.get(this.keyOf(sentence));
    // This tab may have slept through a change in another. A key here must not take back what was accepted there.
    if (step !== "accept" && stored && stored.revision !== sentence.revision) {
      for (const name of ACCEPTANCE) sentence[name] = stored[name] ?? null;
    }
    const { id, source, gap, document, ...work } = sentence;
    const run = step === "typing" ? id : step === "edit" ? newKey() : null;
    this.library.history.write(step === "accept" ? "accepting" : "the edit", { [this.keyOf(sentence)]: work }, run);
    sentence.revision = this.library.history.done.at(-1).changes[0].after.revision;
  }

  reset(sentences, label) {
    const stored = sentences.map((sentence) => this.keyOf(sentence)).filter((key) => this.library.storage.get(key));
    if (stored.length) this.library.history.write(label, Object.fromEntries(stored.map((key) => [key, null])));
    this.read();
  }

  /** Puts `fresh` sentences in the place of `count`, from the current one on. */
  replace(count, fresh, label) {
    const changes = {};
    for (const sentence of this.sentences.slice(this.index, this.index + count)) changes[this.keyOf(sentence)] = null;
    const listed = fresh.map(({ work, ...sentence }) => {
      const made = { ...sentence, id: newKey(), document: this.current.document };
      if (work) changes[this.keyOf(made)] = work;
      return made;
    });
    const sentences = this.about.sentences.toSpliced(this.index, count, ...listed);
    this.library.history.write(label, {
      ...changes,
      [this.library.key("text", this.id)]: { ...this.about, sentences },
    });
    this.read();
  }

  /** Both translations stay. Together they are accepted if both were. */
  joinWithNext() {
    this.read();
    const both = this.sentences.slice(this.index, this.index + 2);
    if (both.length < 2) return;
    const [first, second] = both;
    const typed = joinSentences(both.map(draftOf).filter(Boolean));
    const work = { ...blankSentence(), typed, keys: first.keys + second.keys, mouse: first.mouse + second.mouse };
    work.struck = [...first.struck, ...second.struck.map(() => -1)];
    if (first.accepted !== null && second.accepted !== null) {
      const accepted = joinSentences([first.accepted, second.accepted]);
      const counts = first.counts && second.counts && joinedCounts(first.counts, second.counts, accepted);
      Object.assign(work, { accepted, acceptedAt: Date.now(), counts, report: first.report });
    }
    this.replace(2, [{ source: first.source + (first.gap && " ") + second.source, gap: second.gap, work }], "joining");
  }

  /** What was translated goes to the first of the `sources`, to be checked and accepted anew. */
  rewrite(sources) {
    this.read();
    const { source, gap, keys, mouse, struck } = this.current;
    if (sources.join("\n") === source) return;
    const fresh = sources.map((source, index) => ({ source, gap: index === sources.length - 1 ? gap : " " }));
    fresh[0].work = { ...blankSentence(), typed: draftOf(this.current), keys, mouse, struck };
    this.replace(1, fresh, sources.length > 1 ? "splitting" : "the change to the source");
  }
}

/** After a full stop of a script without spaces, none follows. */
export const spaceAfter = (text) => (/[。！？」]$/.test(text) ? "" : " ");

const joinSentences = (texts) => texts.reduce((all, text) => (all ? all + spaceAfter(all) + text : text), "");
