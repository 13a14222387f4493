// The next sentence's first suggestion, which the model writes while the user works on this one.

import { termsIn, wantedTerms } from "./glossary.js";

const leadOf = ([best]) => (best?.differences.length ? `${best.source}\n${best.translation}` : null);

export class Lookahead {
  /** For the sentence at hand and the next. */
  prepared = new Map();

  /** `lookUp(sentence, onReply)` finds a sentence's matches, and returns a function that calls it off. */
  constructor(socket, connection, lookUp) {
    Object.assign(this, { socket, connection, lookUp });
  }

  request(text, index, assist) {
    const { choice, prompt } = this.connection;
    const current = text.sentences[index];
    const terms = index === text.index ? text.terms : termsIn(current.source, text.glossary);
    return { ...choice, prompt, ...text.passageAt(index), assist, terms: wantedTerms({ current, terms }) };
  }

  /** Its `suggestion` and `doubts`, unless they were written for another close match than the sentence now has. */
  find(text, assist) {
    const found = this.prepared.get(JSON.stringify(this.request(text, text.index, assist)));
    return found?.suggestion && (text.matches === null || leadOf(text.matches) === found.lead) ? found : null;
  }

  prepare(text, assist) {
    const [index, { choice, served }] = [text.nextOpen, this.connection];
    const { typed, words } = text.sentences[index];
    if (!choice || served || index === text.index || typed || words) return;
    const request = this.request(text, index, assist);
    const [key, found] = [JSON.stringify(request), {}];
    if (this.prepared.has(key)) return;
    const own = JSON.stringify(this.request(text, text.index, assist));
    this.prepared = new Map([...this.prepared].filter(([other]) => other === own)).set(key, found);
    this.callOff?.();
    const ask = ({ matches = [] }) => {
      found.lead = leadOf(matches);
      const recalled = assist && {
        memory: text.memory(),
        matches: matches.map((one) => [one.source, one.translation]),
      };
      this.callOff = this.socket.tell({ action: "ahead", ...request, ...recalled }, ({ parts, cut_off, doubts }) => {
        if (parts && !cut_off) found.suggestion = parts.join("");
        if (doubts) found.doubts = doubts;
      });
    };
    this.callOff = this.lookUp(text.sentences[index], ask);
  }
}
