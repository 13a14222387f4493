// The formats in which the playground's work has been kept in browsers. A new format adds one step to MIGRATIONS.
//
// 1  One record, "work", for all languages: the accepted translations, and the source at hand with what is fixed.
// 2  Under each language pair: "text", "unsplit", "place", "memory" and one "sentence:N:SOURCE" for each sentence.
// 3  Under "own" or "guest": a "text:ID" that lists its sentences, a "sentence:ID" with the work on each, and more.

import { newKey } from "./history.js";
import { isFixed, wordsOf } from "./words.js";

const MIGRATIONS = [spreadOverSentences, gatherIntoTexts];
const SCOPED = /^([\w-]*):([A-Za-z0-9-]+):([A-Za-z0-9-]+):(text|unsplit|memory|place(?::.*)?|sentence:(\d+):(.*))$/s;

/** Every step always looks for its records, since a tab that still runs older code may have written some. */
export function migrate(storage) {
  for (const step of MIGRATIONS) {
    // Where the storage is full, the old records are still the only ones that last.
    for (const key of step(storage)) storage.forgetful ? storage.hide(key) : storage.set(key, null);
  }
  storage.set("format", MIGRATIONS.length + 1);
}

/** Like every step, it may run twice, and returns the keys that are no longer needed. */
function spreadOverSentences(storage) {
  const [scope, language] = [":en:de:", "en"]; // the work names no languages; a text's can be changed
  const old = storage.get("work");
  if (!old) return [];
  const entries = old.finished.map(({ source, translation }) => [
    source,
    { typed: translation, accepted: translation },
  ]);
  if (old.source.trim() || old.fixed.prefix.trim()) entries.push([old.source, unfinished(old)]);
  // A source could be several sentences with one translation, or be empty.
  const sources = entries.map(([source]) => source.replace(/\s*[\r\n]\s*/g, " ").trim() || "…");
  if (!sources.length) return ["work"];

  const block = sources.join("\n");
  const text = storage.get(`${scope}text`) ?? "";
  const isAdded = `\n${text}\n`.includes(`\n${block}\n`);
  const earlier = sentencesOf(isAdded ? text.slice(0, text.indexOf(block)) : text, language, sources);
  for (const [index, source] of sources.entries()) {
    earlier.push(source);
    const slot = `${scope}sentence:${earlier.filter((other) => other === source).length}:${source}`;
    storage.set(slot, storage.get(slot) ?? entries[index][1]);
  }
  storage.set(`${scope}unsplit`, sources);
  storage.set(`${scope}text`, isAdded ? text : `${text}\n${block}`.trimStart());
  storage.set(`${scope}place`, earlier.length - 1);
  if (entries.at(-1)[1].words) storage.set("preference:mode", "segment");
  return ["work"];
}

function unfinished({ mode, fixed: { prefix, segments, finish } }) {
  if (mode === "type" && !segments.length) return { typed: prefix };
  const words = (text, state) => wordsOf(text).map(({ space, text }) => ({ space, text, state }));
  const gap = { space: "", text: "", state: "suggested" };
  const kept = segments.flatMap((segment) => [gap, ...words(` ${segment}`, "kept")]);
  return { typed: prefix, words: [...words(prefix, "typed"), ...kept], finish };
}

/** How format 2 split a text. A line that is in `unsplit` stays whole. */
function sentencesOf(text, language, unsplit) {
  return sentencesByLine(text, language, unsplit).flat();
}

function sentencesByLine(text, language, unsplit) {
  const segmenter = new Intl.Segmenter(language, { granularity: "sentence" });
  return text.split(/\r?\n|\r/).map((line) => {
    if (unsplit.includes(line)) return [line];
    const found = [];
    for (const { segment } of segmenter.segment(line)) {
      const open = /(^|[\s.(])(\p{Lu}|Mrs?|Ms|Dr|Prof|St|Sra?|Mme|Nr|vs)\.\s*$/u.test(found.at(-1) ?? "");
      found.push(open ? found.pop() + segment : segment);
    }
    return found.map((sentence) => sentence.trim()).filter(Boolean);
  });
}

function gatherIntoTexts(storage) {
  const old = storage
    .keys()
    .map((key) => key.match(SCOPED))
    .filter(Boolean);
  for (const records of Map.groupBy(old, ([, ...parts]) => parts.slice(0, 3).join(":")).values())
    gather(storage, records);
  return old.map(([key]) => key);
}

/** One pair's pasted text becomes a text. So does all the work on sentences that are no longer in it. */
function gather(storage, records) {
  const [[, link, source_lang, target_lang]] = records;
  const [owner, get] = [link ? "guest" : "own", (name) => storage.get(`${link}:${source_lang}:${target_lang}:${name}`)];
  const order = (get("memory") ?? []).map(([key]) => key);
  const slots = new Map(
    records
      .filter((record) => record[5])
      .map(([key, , , , name, , source]) => [name, { source, work: storage.get(key) }]),
  );
  const seen = new Map();
  const pasted = [];
  for (const line of sentencesByLine(get("text") ?? "", source_lang, get("unsplit") ?? [])) {
    if (pasted.length) pasted.at(-1).gap = `${pasted.at(-1).gap.replace(" ", "")}\n`;
    for (const source of line) {
      seen.set(source, (seen.get(source) ?? 0) + 1);
      const name = `sentence:${seen.get(source)}:${source}`;
      pasted.push({ source, gap: " ", work: slots.get(name)?.work });
      slots.delete(name);
    }
  }
  const rank = ({ work }) => order.indexOf(work.key) >>> 0; // those that were never accepted come last
  const others = [...slots.values()].filter(
    ({ work }) => work && (work.typed || work.accepted || work.words?.some(isFixed)),
  );
  others.sort((one, other) => rank(one) - rank(other));

  const told = storage.get(`${owner}:told`) ?? {};
  const keep = (name, sentences) => {
    // The same id if it runs again, and another for what an older tab writes later.
    const id = fingerprint(JSON.stringify([link, source_lang, target_lang, name, sentences]));
    const begun = storage.get(`${owner}:text:${id}`); // where the storage was too full to finish
    const listed = sentences.map(({ source, gap = "\n", work }, index) => {
      const { key, unreported, ...state } = work ?? {};
      const isFree = key && !storage.get(`${owner}:sentence:${key}`);
      const sentence = { id: begun?.sentences[index]?.id ?? (isFree ? key : newKey()), source, gap };
      if (storage.get(`${owner}:sentence:${sentence.id}`)) return sentence;
      const { counts, ...choice } = unreported ?? {};
      const report = counts && { ...choice, protocol: counts.protocol };
      if (work) storage.set(`${owner}:sentence:${sentence.id}`, { ...state, report, acceptedAt: order.indexOf(key) });
      if (state.counts && !report) told[sentence.id] = "";
      return sentence;
    });
    storage.set(
      `${owner}:text:${id}`,
      begun ?? { id, name, source_lang, target_lang, created: Date.now(), sentences: listed },
    );
    storage.set(`${owner}:open`, id);
    return id;
  };
  if (others.length) keep("Other earlier sentences", others);
  if (pasted.length) storage.set(`${owner}:place:${keep("Earlier text", pasted)}`, get("place"));
  storage.set(`${owner}:told`, told);
}

function fingerprint(text) {
  let hash = 0;
  for (const character of text) hash = (Math.imul(hash, 31) + character.codePointAt(0)) >>> 0;
  return `earlier${hash}`;
}
