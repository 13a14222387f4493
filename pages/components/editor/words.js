// Words as the engine counts them, and what changed between two suggestions.

let WORD; // the engine's own pattern, which comes with the settings

export function setWordPattern(pattern) {
  WORD = new RegExp(pattern, "gv");
}

export const joined = (words) => words.map(({ space, text }) => space + text).join("");
export const isFixed = (word) => Boolean(word) && word.state !== "suggested";

export function wordsOf(text) {
  let at = 0;
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => {
    const space = text.slice(at, index);
    at = index + word.length;
    return { space, text: word, start: index, end: at };
  });
}

/** The words of a suggestion whose parts alternate between the user's and the model's. */
export function wordsOfParts(parts) {
  let at = 0;
  const fixed = parts
    .map((part) => {
      at += part.length;
      return [at - part.length, at];
    })
    .filter((_, index) => index % 2 === 0);
  return wordsOf(parts.join("")).map((word) => ({
    ...word,
    fixed: fixed.some(([start, end]) => start <= word.start && word.end <= end),
  }));
}

/** The places `[i, j]` of a longest subsequence that two lists of strings share. */
export function sharedPlaces(one, other) {
  const shared = Array.from({ length: one.length + 1 }, () => new Uint16Array(other.length + 1));
  for (let i = one.length - 1; i >= 0; i--) {
    for (let j = other.length - 1; j >= 0; j--) {
      shared[i][j] = one[i] === other[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  const places = [];
  for (let i = 0, j = 0; i < one.length && j < other.length; ) {
    if (one[i] === other[j]) places.push([i++, j++]);
    else if (shared[i][j + 1] > shared[i + 1][j]) j++;
    else i++;
  }
  return places;
}

/** Sets `changed` on the words that are not in the longest subsequence shared with `before`. */
export function markChanged(words, before) {
  const texts = (list) => list.map(({ text }) => text);
  const kept = new Map(sharedPlaces(texts(words), texts(before)));
  for (const [index, word] of words.entries()) if (!kept.has(index)) word.changed = before.length > 0;
  return words;
}

export function doubtClass(probability) {
  return probability < 0.15 ? "doubt strong" : probability < 0.4 ? "doubt" : "";
}
