// Answers and events that the server has not confirmed. Each has a key of its own, so tabs never overwrite each other.

import { newToken } from "./identity.js";

const MOST_ANSWERS = 50;
const MOST_ENTRIES = 500;
const MOST_CHARACTERS = 200_000; // within what proxies take as they are shipped

const isEvent = (key) => key.startsWith("event:");

export class Outbox {
  stream = newToken(6);
  counts = new Map(); // of the events in each step
  batchSize = MOST_ENTRIES;

  constructor(store) {
    this.store = store;
  }

  get keys() {
    return this.store.keys().filter((key) => (key.startsWith("answer:") && this.store.get(key)) || isEvent(key));
  }

  get isEmpty() {
    return !this.keys.some((key) => this.store.get(key));
  }

  addEvent(step, content) {
    const { stream, counts } = this;
    const sequence = counts.get(step) ?? 0;
    counts.set(step, sequence + 1);
    const time = performance.timeOrigin + performance.now();
    this.store.set(`event:${step}:${stream}:${sequence}`, { stream, sequence, time, content, at: Date.now() });
  }

  /** What the next request carries: consent, then the other answers, then events, each oldest first. */
  nextBatch() {
    const rank = (key) => (key === "answer:consent" ? 0 : isEvent(key) ? 2 : 1);
    const waiting = this.keys.map((key) => [key, this.store.get(key)]).filter(([, kept]) => kept);
    waiting.sort(
      ([key, kept], [otherKey, other]) =>
        rank(key) - rank(otherKey) || kept.at - other.at || kept.sequence - other.sequence,
    );
    const batch = { answers: [], events: [], keys: [] };
    let characters = 0;
    for (const [key, { at, ...kept }] of waiting.slice(0, this.batchSize)) {
      characters += JSON.stringify(kept).length;
      if (batch.keys.length && (characters > MOST_CHARACTERS || batch.answers.length === MOST_ANSWERS)) break;
      const entry = { ...kept, step: key.split(":")[1], age: Math.max(0, Date.now() - at) };
      (isEvent(key) ? batch.events : batch.answers).push(entry);
      batch.keys.push(key);
    }
    return batch;
  }

  /** A request that is too large for a proxy, or for a slow line, may also just break off. */
  sendLessThan(batch) {
    if (batch.keys.length > 1) this.batchSize = Math.floor(batch.keys.length / 2);
  }

  sendMore() {
    this.batchSize = Math.min(MOST_ENTRIES, 2 * this.batchSize);
  }

  removeEvents(batch) {
    for (const key of batch.keys.filter(isEvent)) this.store.set(key, null);
  }
}
