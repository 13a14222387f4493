// Every change to stored work goes through here, so that each can be undone and redone.

const MOST_STEPS = 200;

export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class History {
  done = [];
  undone = [];

  /** The records are objects. Each gets a `revision`, by which a change in another tab is noticed. */
  constructor(storage) {
    this.storage = storage;
  }

  /** `changes` has each key's new record, or null. Steps in a row with the same `run`, as typing has, are one. */
  write(label, changes, run = null) {
    const step = { label, run, changes: [] };
    for (const [key, record] of Object.entries(changes)) {
      const after = record && { ...structuredClone(record), revision: newKey() };
      step.changes.push({ key, before: this.storage.get(key), after });
    }
    const last = this.done.at(-1);
    if (run && last?.run === run && last.changes[0].after?.revision === step.changes[0].before?.revision) {
      step.changes[0].before = this.done.pop().changes[0].before;
    }
    this.set(step.changes, "after");
    this.done = [...this.done, step].slice(-MOST_STEPS);
    this.undone = [];
  }

  /** Deletions come last and only if all else was stored, so that a full storage loses nothing. */
  set(changes, side) {
    for (const change of changes) if (change[side]) this.storage.set(change.key, change[side]);
    for (const { key } of changes.filter((change) => !change[side])) {
      if (this.storage.forgetful) this.storage.hide(key);
      else this.storage.set(key, null);
    }
  }

  undo() {
    return this.move(this.done, this.undone, "after", "before");
  }

  redo() {
    return this.move(this.undone, this.done, "before", "after");
  }

  /** The step, or null if another tab has since changed what it changed. */
  move(from, to, now, then) {
    const step = from.pop();
    const present = step.changes.map(({ key }) => this.storage.get(key));
    if (step.changes.some((change, index) => present[index]?.revision !== change[now]?.revision)) return null;
    for (const [index, change] of step.changes.entries()) {
      change[now] = present[index];
      // Effort that was spent stays spent.
      const spent = step.run && {
        keys: present[index].keys,
        mouse: present[index].mouse,
        struck: present[index].struck,
      };
      if (spent) change[then] = { ...change[then], ...spent };
    }
    this.set(step.changes, then);
    to.push({ ...step, run: step.run && newKey() });
    return step;
  }

  /** A tab's steps outlast a reload and a visit to another page. */
  keepIn(name) {
    try {
      sessionStorage.setItem(name, JSON.stringify([this.done, this.undone]));
    } catch {
      // They are too large, or there is no storage.
    }
  }

  takeFrom(name) {
    try {
      [this.done, this.undone] = JSON.parse(sessionStorage.getItem(name)) ?? [[], []];
      sessionStorage.removeItem(name);
    } catch {
      // It starts empty.
    }
  }
}
