// Languages by name. The server lists them, each as its tag, its name and its direction.

import { h } from "../dom.js";

const OTHER_NAMES = new Intl.DisplayNames("en", { type: "language" });

export class Languages {
  constructor(listed) {
    this.known = new Map(listed.map(([tag, name, dir]) => [tag, { name, dir }]));
  }

  name(tag) {
    return this.known.get(tag)?.name ?? OTHER_NAMES.of(tag);
  }

  pair({ source_lang, target_lang }) {
    return `${this.name(source_lang)} to ${this.name(target_lang)}`;
  }

  /** HTML's `lang` and `dir` for each side. */
  sides({ source_lang, target_lang }) {
    const side = (lang) => ({ lang, dir: (this.known.get(lang) ?? this.known.get(lang.split("-")[0]))?.dir ?? "auto" });
    return { source: side(source_lang), target: side(target_lang) };
  }

  fill(select, chosen) {
    const tags = new Set([...this.known.keys(), chosen]);
    select.replaceChildren(...[...tags].map((tag) => h("option", { value: tag }, this.name(tag))));
    select.value = chosen;
  }
}
