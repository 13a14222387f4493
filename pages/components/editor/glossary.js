// Finding a glossary's terms in a source.

import { wordsOf } from "./words.js";

const MOST_IN_A_SENTENCE = 20;

const folded = (text) => text.normalize("NFC").toLowerCase().replaceAll("’", "'");
const isAcronym = (term) => term !== term.toLowerCase() && term === term.toUpperCase();

/** The word as a glossary may have it: whole, or without a plural's s, or without a long word's short ending. */
function formsOf(word) {
  const forms = [word];
  if (word.length > 3 && word.endsWith("s")) forms.push(word.slice(0, -1));
  if (word.length > 4 && word.endsWith("es")) forms.push(word.slice(0, -2));
  if (word.length > 5 && word.endsWith("ies")) forms.push(`${word.slice(0, -3)}y`);
  for (const ending of [1, 2]) if (word.length >= 7 + ending) forms.push(word.slice(0, -ending));
  return forms;
}

/** The glossary's entries by their words. It is built once for each glossary. */
const indexes = new WeakMap();

function indexOf(glossary) {
  if (!indexes.has(glossary)) {
    const keyOf = ([term]) =>
      wordsOf(folded(term))
        .map(({ text }) => text)
        .join(" ");
    const entries = Map.groupBy(glossary, keyOf);
    const longest = [...entries.keys()].reduce((most, key) => Math.max(most, key.split(" ").length), 0);
    indexes.set(glossary, { entries, longest });
  }
  return indexes.get(glossary);
}

/** Each has its `start` and `end`, its `source` as it stands there, and its `translations`. The longest wins. */
export function termsIn(source, glossary) {
  const { entries, longest } = indexOf(glossary);
  const [words, found] = [wordsOf(source), []];
  for (let first = 0; first < words.length; first++) {
    for (let last = Math.min(first + longest, words.length) - 1; last >= first; last--) {
      const before = words.slice(first, last).map(({ text }) => folded(text));
      const [start, end] = [words[first].start, words[last].end];
      const fits = ([term]) => !isAcronym(term) || source.startsWith(term, start);
      const lists = formsOf(folded(words[last].text)).map((form) =>
        entries.get([...before, form].join(" "))?.filter(fits),
      );
      const own = lists.find((list) => list?.length);
      if (!own) continue;
      found.push({
        start,
        end,
        source: source.slice(start, end),
        translations: own.map(([, translation]) => translation),
      });
      first = last;
      break;
    }
  }
  return found;
}

/** What the model is asked to put in: pairs of a source and a translation, without those that the user has refused. */
export function wantedTerms({ terms = [], current }) {
  const wanted = terms.filter(({ source }) => !current.refusedTerms.includes(source));
  return wanted
    .flatMap(({ source, translations }) => translations.map((one) => [source, one]))
    .slice(0, MOST_IN_A_SENTENCE);
}

/** Refusing a word of a term refuses the term. */
export function refuseTermsWith({ terms = [], current }, word) {
  const holds = (translation) => wordsOf(folded(translation)).some(({ text }) => folded(word).startsWith(text));
  for (const { source, translations } of terms) if (translations.some(holds)) current.refusedTerms.push(source);
}
