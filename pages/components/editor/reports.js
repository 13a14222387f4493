// Keeps the server's counts equal to those of the sentences that are accepted now. The server never gets their text.

export class Reports {
  /** By sentence, what is on its way. */
  sending = new Map();

  constructor(library, socket) {
    Object.assign(this, { library, socket });
  }

  sync() {
    const told = this.library.get("told") ?? {};
    const counted = this.library.accepted().filter(({ counts }) => counts);
    const wanted = new Map(
      counted.map(({ id, report, counts }) => [id, report ? JSON.stringify({ report, counts }) : ""]),
    );
    const isNew = (id, version) => (this.sending.has(id) ? this.sending.get(id) : (told[id] ?? null)) !== version;
    for (const { id, report, counts } of counted.filter(({ id, report }) => report && isNew(id, wanted.get(id)))) {
      const { protocol, ...choice } = report;
      this.send(
        { action: "accepted", ...choice, counts: { ...counts, protocol, sentence_key: id } },
        [id],
        wanted.get(id),
      );
    }
    const gone = [...new Set([...Object.keys(told), ...this.sending.keys()])].filter(
      (id) => !wanted.has(id) && isNew(id, null),
    );
    if (gone.length) this.send({ action: "discarded", source_lang: "", target_lang: "", keys: gone }, gone, null);
  }

  send(message, ids, version) {
    for (const id of ids) this.sending.set(id, version);
    this.socket.tell(message, ({ error }) => {
      if (error) return; // it is tried again when the page is next opened
      const told = this.library.get("told") ?? {};
      for (const id of ids) {
        if (version === null) delete told[id];
        else told[id] = version;
        if (this.sending.get(id) === version) this.sending.delete(id);
      }
      this.library.note("told", told);
    });
  }
}
