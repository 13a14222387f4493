// Turns what happens in the editor into events. Positions count code points, as Python does.

import { sharedPlaces } from "../../../pages/components/editor/words.js";

const length = (text) => [...text].length;
const isLowSurrogate = (text, at) => /[\udc00-\udfff]/.test(text[at] ?? "");

export function causeOf({ inputType = "", isComposing }) {
  if (inputType.startsWith("history")) return inputType === "historyUndo" ? "undo" : "redo";
  if (/^insertFrom(Paste|Drop|Yank)/.test(inputType)) return "paste";
  if (/^deleteBy(Cut|Drag)/.test(inputType)) return "cut";
  return isComposing || inputType.includes("Composition") ? "composition" : "key";
}

export class Recorder {
  text = "";
  words = []; // each with its space, while segments are kept

  constructor(log) {
    this.log = log;
  }

  open(text, words = []) {
    Object.assign(this, { text, words, caret: null, suggestion: null, isWaiting: false });
    this.log({ type: "open", text, clock: Date.now() });
  }

  replace(start, end, inserted, cause) {
    const { text } = this;
    if (start === end && !inserted) return;
    this.log({ type: "edit", at: length(text.slice(0, start)), deleted: text.slice(start, end), inserted, cause });
    this.text = text.slice(0, start) + inserted + text.slice(end);
    this.caret = `${start + inserted.length},${start + inserted.length}`;
  }

  /** Where letters repeat, only the selection before the change and the caret after it show what was replaced. */
  changeTo(text, cause, [selectedFrom, selectedTo] = [Infinity, 0], caret = 0) {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let [start, tail] = [0, 0];
    const longestTail = Math.min(shorter, old.length - selectedTo, text.length - caret);
    if (caret) while (tail < longestTail && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    while (start < Math.min(shorter - tail, selectedFrom) && old[start] === text[start]) start++;
    while (tail < Math.min(longestTail, shorter - start) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    if (isLowSurrogate(old, start) || isLowSurrogate(text, start)) start = Math.max(0, start - 1);
    if (tail && isLowSurrogate(old, old.length - tail)) tail--;
    this.replace(start, old.length - tail, text.slice(start, text.length - tail), cause);
  }

  trim() {
    this.replace(this.text.trimEnd().length, this.text.length, "", "trim");
    this.replace(0, this.text.length - this.text.trimStart().length, "", "trim");
  }

  /** `causes` has one for each word, should it be new. */
  changeWords(words, causes, causeOfDeleting) {
    const old = this.words;
    if (words.join("") !== this.text) {
      let [i, j, at] = [0, 0, 0];
      for (const [nextNew, nextOld] of [...sharedPlaces(words, old), [words.length, old.length]]) {
        let gone = old.slice(j, nextOld).join("").length;
        if (i === nextNew) this.replace(at, at + gone, "", causeOfDeleting);
        while (i < nextNew) {
          const cause = causes[i];
          let inserted = "";
          while (i < nextNew && causes[i] === cause) inserted += words[i++];
          this.replace(at, at + gone, inserted, cause);
          [at, gone] = [at + inserted.length, 0];
        }
        [i, j, at] = [nextNew + 1, nextOld + 1, at + (words[nextNew]?.length ?? 0)];
      }
    }
    this.words = words;
  }

  moveCaret({ value, selectionStart, selectionEnd }) {
    if (value !== this.text || this.caret === `${selectionStart},${selectionEnd}`) return;
    this.caret = `${selectionStart},${selectionEnd}`;
    this.log({ type: "caret", at: length(value.slice(0, selectionStart)), to: length(value.slice(0, selectionEnd)) });
  }

  /** The whole suggested sentence, or null while there is none. */
  suggest(suggestion) {
    if (suggestion === null && !this.isWaiting) this.log({ type: "asked" });
    if (suggestion !== null && (this.isWaiting || suggestion !== this.suggestion)) {
      this.log({ type: "suggestion", text: suggestion.slice(this.text.length) });
    }
    Object.assign(this, { suggestion, isWaiting: suggestion === null });
  }
}
