/** JSON values under one key prefix. Where the browser has no storage, or `lasting` is false, they stay in memory. */
export class Store {
  constructor(prefix, lasting = true) {
    Object.assign(this, { prefix, lasting, memory: new Map() });
  }

  /** Whether a reload would lose something. */
  get forgetful() {
    return [...this.memory.values()].some((value) => value !== null);
  }

  get(key) {
    if (this.memory.has(key) || !this.lasting) return this.memory.get(key) ?? null;
    try {
      return JSON.parse(localStorage.getItem(this.prefix + key));
    } catch {
      return null;
    }
  }

  set(key, value) {
    this.memory.set(key, value);
    try {
      if (!this.lasting) return;
      if (value === null) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
      this.memory.delete(key);
    } catch {
      // It stays in memory.
    }
  }

  /** Deletes it for this page only, where what replaces it could not be stored. */
  hide(key) {
    this.memory.set(key, null);
  }

  /** Without the prefix. */
  keys() {
    const found = new Set(this.memory.keys());
    try {
      const stored = this.lasting ? Object.keys(localStorage) : [];
      for (const key of stored) if (key.startsWith(this.prefix)) found.add(key.slice(this.prefix.length));
    } catch {
      // All that there is, is in memory.
    }
    return [...found].filter((key) => this.memory.get(key) !== null);
  }

  /** Calls `onChange` with each key that another tab writes, or with null if it has cleared them all. */
  watch(onChange, signal) {
    const changed = ({ key }) =>
      (key === null || key.startsWith(this.prefix)) && onChange(key?.slice(this.prefix.length) ?? null);
    addEventListener("storage", changed, { signal });
  }

  clear() {
    this.memory.clear();
    try {
      for (const key of Object.keys(localStorage)) if (key.startsWith(this.prefix)) localStorage.removeItem(key);
    } catch {
      // There is no storage to clear.
    }
  }
}
