// A text as a file. It is written here, so that work can leave the browser when no server answers.

import { h } from "../dom.js";
import { counted } from "./controls.js";
import { draftOf, isEdited } from "./draft.js";
import { spaceAfter } from "./text.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what XML cannot hold
const NOT_IN_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\p{Surrogate}]/gu;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

const escaped = (text) => text.replace(/[&<>"\r]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Translab's import turns such a placeholder back into its character. */
function segment(text, attributes) {
  const code = (character) => character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return escaped(text).replace(
    NOT_IN_XML,
    (character, at) => `<ph ${attributes(at)}="x-code-point">${code(character)}</ph>`,
  );
}

function asText(_, sentences) {
  const parts = sentences.map((sentence) => {
    const draft = draftOf(sentence);
    const text = sentence.accepted ?? (draft ? `[[unfinished: ${draft}]]` : `[[untranslated: ${sentence.source}]]`);
    return text + (/[\r\n]/.test(sentence.gap) ? sentence.gap : spaceAfter(text));
  });
  return `${parts.join("").trimEnd()}\n`;
}

function asTmx({ source_lang, target_lang }, sentences) {
  const variant = (language, text, origin = "") =>
    `<tuv xml:lang="${escaped(language)}">${origin}<seg>${segment(text, () => "type")}</seg></tuv>`;
  const human = '<prop type="x-translab-human">post-edited</prop>';
  const units = sentences.flatMap(({ source, accepted }, index) =>
    accepted === null
      ? []
      : `<tu tuid="${index + 1}">${variant(source_lang, source)}${variant(target_lang, accepted, human)}</tu>`,
  );
  const tool = 'creationtool="Translab" creationtoolversion="1" segtype="sentence" o-tmf="Translab"';
  const header = `<header ${tool} adminlang="en" srclang="${escaped(source_lang)}" datatype="plaintext"/>`;
  return [DECLARATION, '<tmx version="1.4">', header, "<body>", ...units, "</body>", "</tmx>", ""].join("\n");
}

function asXliff({ name, source_lang, target_lang }, sentences) {
  const inline = (text) => segment(text, (at) => `id="${at + 1}" ctype`);
  const units = sentences.map((sentence, index) => {
    const [state, text] =
      sentence.accepted === null ? ["needs-translation", draftOf(sentence)] : ["translated", sentence.accepted];
    const target = text && `<target state="${state}">${inline(text)}</target>`;
    return `<trans-unit id="${index + 1}" xml:space="preserve"><source>${inline(sentence.source)}</source>${target}</trans-unit>`;
  });
  const languages = `source-language="${escaped(source_lang)}" target-language="${escaped(target_lang)}"`;
  const file = `<file original="${escaped(name.replace(NOT_IN_XML, ""))}" datatype="plaintext" ${languages}>`;
  const root = '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">';
  return [DECLARATION, root, file, "<body>", ...units, "</body>", "</file>", "</xliff>", ""].join("\n");
}

export const FORMATS = {
  txt: { label: "Text", write: asText, unfinished: "marked with [[ ]]" },
  tmx: { label: "TMX", write: asTmx, unfinished: "left out" },
  xlf: { label: "XLIFF", write: asXliff, unfinished: "marked as needing translation" },
};

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Returns what the user should know of the file. */
export function exportText({ about, sentences }, ending) {
  const format = FORMATS[ending];
  download(`${about.name}.${ending}`, format.write(about, sentences));
  const unfinished = sentences.filter(({ accepted }) => accepted === null).length;
  const edited = sentences.filter(isEdited).length;
  const notes = [
    `Exported ${counted(sentences.length - unfinished, "accepted sentence")}.`,
    unfinished && `Unfinished, and ${format.unfinished}: ${counted(unfinished, "sentence")}.`,
    edited && `Exported as last accepted, without your later changes: ${counted(edited, "sentence")}.`,
  ];
  return notes.filter(Boolean).join(" ");
}
