// The playground's editor. What the user has fixed is the only state; each change asks the model for the rest.

const NOTHING_FIXED = { prefix: "", segments: [], complete: false, finish: false };
const joined = (words) => words.map(({ space, text }) => space + text).join("");

class Editor {
  suggestion = null;
  edits = 0;

  constructor(root, settings) {
    this.store = new Store("translab:editor:");
    this.work = this.store.get("work") ?? { source: settings.example, mode: "type", fixed: NOTHING_FIXED, finished: [] };
    this.line = new ModelLine(() => (this.status.textContent = "Reconnecting… Your text is kept."));
    this.build(root);
    this.configure(settings);
  }

  build(root) {
    const button = (label, onclick, attributes = {}) => h("button", { onclick, ...attributes }, label);
    this.source = h("textarea", { id: "source", rows: 2, placeholder: "Type a sentence to translate", oninput: () => this.changeSource() });
    this.typed = h("textarea", { "aria-label": "Translation", spellcheck: "false", oninput: () => this.type(), onkeydown: (event) => this.onKey(event) });
    this.echo = h("span", { class: "echo" });
    this.ghost = h("span", { class: "ghost" });
    this.typing = h("div", { class: "typing" }, h("div", { class: "mirror text", "aria-hidden": "true" }, this.echo, this.ghost, "\u200b"), this.typed);
    this.words = h("div", { class: "words text", role: "group", "aria-label": "Words of the translation" });
    this.panel = h("form", { class: "panel", hidden: true });
    this.modes = { type: button("Type", () => this.setMode("type")), words: button("Correct words", () => this.setMode("words")) };
    this.hint = h("p", { class: "muted hint" });
    this.problem = h("div", { class: "problems", role: "alert" });
    this.status = h("span", { class: "muted status" });
    this.spoken = h("span", { class: "unseen", role: "status" });
    this.takeButton = button("Take a word", () => this.takeWord());
    this.acceptButton = button("Accept", () => this.accept(), { class: "primary" });
    this.finished = h("div", { class: "finished" });
    root.append(
      h("label", { class: "label", for: "source" }, "Source"),
      this.source,
      h("div", { class: "bar" }, h("span", { class: "label" }, "Translation"), h("div", { class: "modes" }, Object.values(this.modes))),
      ...[this.typing, this.words, this.panel, this.hint, this.problem, this.spoken],
      h("div", { class: "actions" }, this.acceptButton, this.takeButton, button("Start over", () => this.fix(NOTHING_FIXED)), this.status),
      this.finished,
    );
    this.source.value = this.work.source;
  }

  configure(settings) {
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    Object.assign(this.source, settings.source);
    for (const element of [this.typing, this.words]) Object.assign(element, settings.target);
    this.status.textContent = "Loading the model… The first time, it is downloaded.";
    this.suggestion = null;
    this.showFinished();
    this.fix(this.work.fixed);
  }

  request(action, extra) {
    return { action, ...this.settings.choice, source: this.work.source, ...extra };
  }

  fix(fixed) {
    const edit = ++this.edits;
    this.work.fixed = fixed;
    this.store.set("work", this.work);
    this.panel.hidden = true;
    this.line.ask(this.request(this.work.source.trim() ? "suggest" : "load", fixed), (reply) => edit === this.edits && this.receive(reply));
    this.draw();
  }

  receive(reply) {
    const before = new Set(this.suggestion?.words.map(({ text }) => text));
    this.suggestion = reply.words ? reply : null;
    this.answered = this.edits;
    for (const word of reply.words ?? []) word.changed = before.size > 0 && word.stretch === null && !before.has(word.text);
    this.problem.textContent = reply.error ?? (reply.cut_off ? "The model did not come to an end, so its suggestion stops at the length limit." : "");
    this.status.textContent = reply.error ? "" : `${reply.words ? `${reply.milliseconds} ms` : "Ready"} · ${reply.device.toUpperCase()} · ${reply.precision}`;
    this.spoken.textContent = reply.text ?? "";
    this.draw();
    if (this.acceptWanted === this.edits) this.accept();
  }

  /** The suggestion beyond the typed text; nothing where the two disagree, so that it is never stale. */
  get rest() {
    const { prefix } = this.work.fixed;
    return this.suggestion?.text.startsWith(prefix) ? this.suggestion.text.slice(prefix.length) : "";
  }

  draw() {
    const { mode, fixed } = this.work;
    const typing = mode === "type";
    for (const [name, button] of Object.entries(this.modes)) button.setAttribute("aria-pressed", name === mode);
    this.typing.hidden = this.takeButton.hidden = !typing;
    this.words.hidden = typing;
    if (this.typed.value !== fixed.prefix) this.typed.value = fixed.prefix;
    this.echo.textContent = fixed.prefix;
    this.ghost.textContent = this.rest;
    this.acceptButton.disabled = !(this.suggestion || fixed.prefix.trim());
    this.hint.textContent = typing
      ? "Type your own version, and the grey suggestion follows. Tab takes a word; Enter accepts it all."
      : "Click a word to correct or keep it. Blue words are fixed, and the rest is rewritten around them.";
    if (typing) return;
    const words = this.suggestion?.words ?? [];
    const chip = (word, index) =>
      h("button", { class: word.stretch !== null ? "kept" : word.changed ? "changed" : "", onclick: () => this.openWord(index) }, word.text);
    this.words.replaceChildren(...words.flatMap((word, index) => [word.space, chip(word, index)]));
    this.words.setAttribute("aria-busy", this.answered !== this.edits);
  }

  changeSource() {
    this.work.source = this.source.value;
    this.suggestion = null;
    this.fix({ ...NOTHING_FIXED, prefix: this.work.fixed.prefix });
  }

  setMode(mode) {
    this.work.mode = mode;
    this.fix(this.work.fixed);
  }

  type() {
    this.fix({ ...this.work.fixed, prefix: this.typed.value, complete: false, finish: false, segments: this.segmentsBeyond(this.typed.value) });
  }

  /** A kept segment that the user has typed into must not be placed a second time. */
  segmentsBeyond(prefix) {
    const { segments } = this.work.fixed;
    const [first] = segments;
    const words = this.suggestion?.words ?? [];
    const at = words.findIndex(({ stretch }) => stretch === 1);
    if (!first) return segments;
    if (at >= 0 && this.suggestion.text.startsWith(prefix) && prefix.length > joined(words.slice(0, at)).length + words[at].space.length) return segments.slice(1);
    return prefix.endsWith(first) ? segments.slice(1) : segments;
  }

  onKey(event) {
    if (event.isComposing || event.shiftKey) return;
    if (event.key === "Enter") this.accept();
    else if (event.key === "Tab" && this.rest) this.takeWord();
    else return;
    event.preventDefault();
  }

  takeWord() {
    if (!this.rest) return;
    const { length } = this.work.fixed.prefix;
    let text = "";
    for (const word of this.suggestion.words) if (text.length <= length) text += word.space + word.text;
    this.typed.focus();
    this.typed.setSelectionRange(length, length);
    document.execCommand("insertText", false, text.slice(length)); // unlike setting the value, this can be undone
  }

  openWord(index) {
    if (this.answered !== this.edits) return;
    const { words } = this.suggestion;
    const word = words[index];
    const before = joined(words.slice(0, index));
    const field = h("input", { "aria-label": "Your word", value: word.text, ...this.settings.target });
    const options = h("div", { class: "actions alternatives" });
    const action = (label, onclick) => h("button", { type: "button", onclick }, label);
    const rewrite = (changes, finish = this.work.fixed.finish) => this.fixWords(words.map((old, at) => ({ ...old, kept: old.stretch !== null, ...changes(at) })), finish);
    const correct = (text, space = word.space) => rewrite((at) => (at < index ? { kept: true } : at === index ? { kept: true, text, space: text && space } : {}));

    this.panel.onsubmit = (event) => {
      event.preventDefault();
      correct(field.value.trim(), word.space || (index && /^\p{L}/u.test(field.value) && /^\P{L}/u.test(word.text) ? " " : ""));
    };
    this.panel.replaceChildren(
      h("div", { class: "row" }, field, h("button", { class: "primary" }, "Correct")),
      options,
      h(
        "div",
        { class: "actions" },
        action(word.stretch === null ? "Keep this word" : "Free this word", () => rewrite((at) => (at === index ? { kept: word.stretch === null } : {}), false)),
        action("End here", () => rewrite((at) => ({ kept: at <= index }), true)),
      ),
    );
    this.panel.hidden = false;
    this.words.querySelectorAll("button").forEach((chip, at) => chip.setAttribute("aria-current", at === index));
    field.select();
    field.focus();
    this.line.ask(this.request("alternatives", { prefix: before, complete: true }), ({ alternatives = [] }) => {
      for (const { word: text, probability, prefix } of alternatives.filter((other) => other.word !== word.text)) {
        const share = h("span", { class: "muted" }, probability < 0.01 ? " <1%" : ` ${Math.round(100 * probability)}%`);
        options.append(action([text, share], () => correct(text, prefix.slice(before.length, -text.length))));
      }
    });
  }

  /** Neighbouring kept words are one stretch; a stretch at the start is the prefix. */
  fixWords(words, finish) {
    const stretches = [[]];
    for (const word of words) {
      if (word.kept) stretches.at(-1).push(word);
      else stretches.push([]);
    }
    const [prefix, ...segments] = stretches.map((stretch) => joined(stretch).trimStart());
    this.fix({ prefix, segments: segments.filter(Boolean), complete: true, finish });
  }

  accept() {
    if (this.answered !== this.edits) {
      this.acceptWanted = this.edits; // what is on its way belongs to the text
      return;
    }
    const translation = (this.work.fixed.prefix + this.rest).trim();
    if (!translation) return;
    this.work.finished.push({ source: this.work.source, translation });
    this.work.source = this.source.value = "";
    this.suggestion = null;
    this.fix(NOTHING_FIXED);
    this.showFinished();
    this.source.focus();
  }

  showFinished() {
    const { finished } = this.work;
    const remove = (index) => {
      finished.splice(index, 1);
      this.store.set("work", this.work);
      this.showFinished();
    };
    const rows = finished.map(({ source, translation }, index) =>
      h(
        "div",
        { class: "done" },
        h("div", {}, h("div", { class: "text muted", ...this.settings.source }, source), h("div", { class: "text result", ...this.settings.target }, translation)),
        h("button", { onclick: () => remove(index) }, "Remove"),
      ),
    );
    this.finished.replaceChildren(...(rows.length ? [h("div", { class: "label" }, "Accepted"), ...rows.reverse()] : []));
  }
}

export default function ({ data: { css, ...settings }, parentElement }) {
  if (parentElement.translabEditor) parentElement.translabEditor.configure(settings);
  else parentElement.translabEditor = new Editor(shadowIn(parentElement, css), settings);
  return () => setTimeout(() => parentElement.isConnected || parentElement.translabEditor.line.close());
}
