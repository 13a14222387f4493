// What is kept of the work on one sentence. It is plain JSON, and the panes change it in place.

import { chargeCorrection } from "./effort.js";
import { isFixed, joined, wordsOf } from "./words.js";

/**
 * `accepted` stays until something else is accepted, so an edit that is left halfway loses nothing.
 * `words` stand in for `typed` while segments are kept, and a `correction` is being typed over one of them.
 */
export function blankSentence() {
  const draft = { typed: "", words: null, finish: false, correction: null, rejected: null, refusedTerms: [] };
  return { ...draft, keys: 0, mouse: 0, struck: [], accepted: null };
}

/** The translation as far as the user has fixed it. */
export function draftOf({ typed, words, correction }) {
  if (!words) return (typed ?? "").trim();
  const shown = words.map((word, index) => (index === correction?.index ? { ...word, text: correction.text } : word));
  return joined(shown.slice(0, words.findLastIndex(isFixed) + 1)).trim();
}

export const isEdited = (sentence) => Boolean(sentence.accepted) && draftOf(sentence) !== sentence.accepted;

/** Gives the first word no space, and parts those that would run together. */
export function respace(words) {
  for (const [index, word] of words.entries()) {
    if (!index) word.space = "";
    else if (!word.space && wordsOf(words[index - 1].text + word.text).length < 2) word.space = " ";
  }
}

/** The new word is `anchored` to its place, until a change to its left has that gap rewritten. */
export function replaceWord({ words }, index, text, state) {
  const fresh = wordsOf(text).map(({ space, text }) => ({ space, text, state }));
  const next = words.slice(index + 1).find(isFixed);
  if (next) next.anchored = false;
  if (fresh.length) fresh[0].anchored = true;
  words.splice(index, 1, ...fresh);
  respace(words);
}

/** The fixed words, and the suggested ones before an anchored word, which the model might otherwise put anywhere. */
export function heldWords(words) {
  let holds = false;
  const isHeld = (word) => {
    if (isFixed(word)) holds = Boolean(word.anchored);
    return holds || isFixed(word);
  };
  return words.toReversed().filter(isHeld).reverse();
}

/** Whatever the user does next, a word that they have typed goes in. */
export function applyCorrection(sentence) {
  const { index, text } = sentence.correction;
  sentence.correction = null;
  chargeCorrection(sentence, text);
  replaceWord(sentence, index, (/^[,.)]/.test(text) ? "" : sentence.words[index].space) + text, "typed");
}
