// What a person's actions cost. tests/browser/test_editor.py holds these to the costs of the simulated users.

import { wordsOf } from "./words.js";

const MOUSE_ACTIONS = { click: 1, "several words": 2, "cut off": 1, accept: 1 };

export const characters = (text) => [...text].length;

export function charge(sentence, action) {
  if (action === "key") sentence.keys++;
  else sentence.mouse += MOUSE_ACTIONS[action];
}

/** A key that the suggestion did not foresee ends `typed`. A word is struck once; a space counts with the next. */
export function strike(sentence, typed) {
  const last = wordsOf(typed).at(-1);
  const start = last?.end === typed.length ? last.start : typed.length;
  if (!sentence.struck.includes(start)) sentence.struck.push(start);
}

/** Whole words, typed in place of another. They have no place in a typed text, hence the -1. */
export function chargeCorrection(sentence, text) {
  sentence.keys += characters(text);
  sentence.struck.push(...wordsOf(text).map(() => -1));
}

/** A sentence's effort, if `text` is its translation. */
export function countsOf({ keys, mouse, struck }, text) {
  return {
    keystrokes: keys,
    mouse_actions: mouse,
    word_strokes: struck.length,
    words: wordsOf(text).length,
    characters: characters(text),
  };
}

/** Of two accepted sentences that become one, with `text` as its translation. */
export function joinedCounts(first, second, text) {
  const sums = Object.keys(first).map((name) => [name, first[name] + second[name]]);
  return { ...Object.fromEntries(sums), words: wordsOf(text).length, characters: characters(text) };
}
