// What is kept of the work on one sentence. It is plain JSON, and the panes change it in place.

import { chargeCorrection } from "./effort.js";
import { isFixed, wordsOf } from "./words.js";

/**
 * `accepted` stays until something else is accepted, so an edit that is left halfway loses nothing.
 * `words` stand in for `typed` while segments are kept, and a `correction` is being typed over one of them.
 */
export function blankSentence() {
  const draft = { typed: "", words: null, finish: false, correction: null, rejected: null, refusedTerms: [] };
  return { ...draft, keys: 0, mouse: 0, struck: [], accepted: null };
}

/** The user's own part of the translation. "…" stands for a gap between segments. */
export function draftOf(sentence) {
  if (!sentence.words) return (sentence.typed ?? "").trim();
  const { words, correction } = sentence;
  const parts = words.map((word, index) => {
    if (!isFixed(word)) return "";
    const text = index === correction?.index ? correction.text : word.text;
    return (index && !isFixed(words[index - 1]) ? " … " : word.space) + text;
  });
  return parts.join("").trim();
}

export const isEdited = (sentence) => Boolean(sentence.accepted) && draftOf(sentence) !== sentence.accepted;

/** Gives the first word no space, and parts those that would run together. */
export function respace(words) {
  for (const [index, word] of words.entries()) {
    if (!index) word.space = "";
    else if (!word.space && wordsOf(words[index - 1].text + word.text).length < 2) word.space = " ";
  }
}

/** Returns by how many words the sentence has grown. */
export function replaceWord({ words }, index, text, state) {
  const fresh = wordsOf(text).map(({ space, text }) => ({ space, text, state }));
  words.splice(index, 1, ...fresh);
  respace(words);
  return fresh.length - 1;
}

/** Whatever the user does next, a word that they have typed goes in. */
export function applyCorrection(sentence) {
  const { index, text } = sentence.correction;
  sentence.correction = null;
  chargeCorrection(sentence, text);
  return replaceWord(sentence, index, (/^[,.)]/.test(text) ? "" : sentence.words[index].space) + text, "typed");
}
