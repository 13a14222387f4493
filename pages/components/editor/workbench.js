// An open text: the editor for the sentence at hand, the glossary, the counters, the list and the exports.

import { h } from "../dom.js";
import { Lookahead } from "./ahead.js";
import { button, chip, counted } from "./controls.js";
import { Counters } from "./counters.js";
import { draftOf } from "./draft.js";
import { exportText, FORMATS } from "./exports.js";
import { SentenceList } from "./list.js";
import { SentenceEditor } from "./sentence.js";
import { TermPanel } from "./terms.js";

export class Workbench {
  /** `listener` has `wrote()` for any change to the work, and `settled()` for one that is more than an edit. */
  constructor({ library, socket, connection, status, preferences }, listener) {
    Object.assign(this, { library, socket, connection, status, listener });
    this.ahead = new Lookahead(socket, connection, (...given) => this.askForMatches(...given));
    this.counters = new Counters(() => ({ sentences: this.text?.sentences ?? [], device: connection.device }));
    this.editor = new SentenceEditor(null, connection, preferences, {
      began: (event) => this.counters.startClock(event),
      answered: () => this.counters.stopClock(),
      suggested: (reply) => this.suggested(reply),
      changed: () => this.changed(),
      accepting: (sentence, protocol) => {
        const { choice } = connection;
        Object.assign(sentence, { acceptedAt: Date.now(), report: choice && { ...choice, protocol } });
      },
      accepted: () => this.accepted(),
      actions: button("Start over", () =>
        this.reset([this.text.current], "starting over", "The sentence is empty again."),
      ),
    });
    this.terms = new TermPanel(library, socket, {
      changed: (news) => this.refresh(news, this.terms.element.hidden),
      failed: (problem) => status.failed(problem),
    });
    this.list = new SentenceList((index) => {
      status.say("");
      this.openSentence(index);
      this.editor.element.scrollIntoView({ block: "nearest" });
      this.editor.focus();
    });
    this.build();
  }

  build() {
    const keepSelection = { onpointerdown: (event) => event.preventDefault() };
    this.joinButton = chip("Join with the next", () => this.join());
    this.tools = h(
      "div",
      { class: "chips tools" },
      [
        chip("Terms", () => this.toggleTerms(), keepSelection),
        chip("Split or edit the source", () => this.editSource()),
      ],
      this.joinButton,
    );
    this.sourceInput = h("textarea", { rows: 3, "aria-label": "The source", required: true });
    this.sourceForm = h(
      "form",
      { class: "card", hidden: true, onsubmit: (event) => this.onSource(event) },
      h("div", { class: "hint" }, "Each line becomes a sentence. Press Enter where one should end."),
      this.sourceInput,
      h(
        "div",
        { class: "actions" },
        h("button", { class: "primary" }, "Change the source"),
        button("Cancel", () => (this.sourceForm.hidden = true)),
      ),
    );
    const formats = Object.entries(FORMATS).map(([ending, { label }]) =>
      chip(label, () => this.status.say(exportText(this.text, ending)), { "aria-label": `Export as ${label}` }),
    );
    this.saveButton = chip("Save as a corpus", () => this.saveAsCorpus());
    this.exports = h("div", { class: "chips" }, h("span", { class: "small" }, "Export"), formats, this.saveButton);
    this.finished = h("div", { class: "bar finished", role: "status", hidden: true });
    this.progress = h("span", { class: "label" });
    this.clearButton = chip("Clear", () =>
      this.reset(this.text.sentences, "clearing", "This text's translations are cleared."),
    );
    this.bar = h("div", { class: "bar" });
    this.spoken = h("span", { class: "unseen", role: "status" });
    this.element = h(
      "div",
      { hidden: true },
      [this.finished, this.editor.element, this.tools, this.sourceForm, this.terms.element],
      [this.counters.element, this.bar, this.list.element, this.spoken],
    );
  }

  open(text, sides, settings) {
    Object.assign(this, { text, sides, settings });
    Object.assign(text, { lent: settings.memory?.latest ?? [], contextSize: settings.prompt?.context ?? 0 });
    text.prepared = (assist) => this.ahead.find(text, assist);
    this.saveButton.hidden = settings.guest_key !== null;
    this.editor.use(text);
    this.editor.setLanguages(sides);
    Object.assign(this.sourceInput, sides.source);
    this.terms.use(text.about, sides, settings.limits);
    this.openSentence(text.index);
  }

  close() {
    this.callOff?.();
    this.editor.close();
  }

  /** After the stored work has changed. */
  refresh(news, focus = true) {
    this.text.read();
    this.open(this.text, this.sides, this.settings);
    this.listener.settled();
    this.status.say(news);
    if (focus) this.editor.focus();
  }

  openSentence(index) {
    const { text, editor, connection } = this;
    text.go(index);
    if (this.editedSource !== text.current.id) this.sourceForm.hidden = true;
    this.joinButton.disabled = index === text.sentences.length - 1;
    this.lookUp();
    editor.open(`Sentence ${index + 1} of ${text.sentences.length}`);
    this.drawProgress();
    if (editor.isTyping) this.ahead.prepare(text, editor.typing.assist);
    // An accepted sentence asks the model nothing.
    if (!connection.ready && !connection.waiting) connection.ask({ action: "load" }, () => this.counters.draw());
  }

  lookUp() {
    const { text, settings } = this;
    this.callOff?.();
    const hasMemory = text.pairs.length || settings.memory?.corpus;
    text.matches = hasMemory && text.current.source.length <= settings.limits.sentence ? null : [];
    if (text.matches) return;
    this.callOff = this.askForMatches(text.current, (reply) => {
      text.matches = reply.matches ?? [];
      this.editor.matched();
      if (reply.error) this.status.failed(reply.error);
    });
  }

  askForMatches({ source }, onReply) {
    const { about, pairs } = this.text;
    const request = { action: "lookup", source, own: pairs, corpus: this.settings.memory?.corpus };
    return this.socket.tell({ ...request, source_lang: about.source_lang, target_lang: about.target_lang }, onReply);
  }

  drawProgress() {
    const { sentences, index } = this.text;
    const accepted = sentences.filter((sentence) => sentence.accepted !== null).length;
    const isFinished = accepted === sentences.length;
    this.progress.textContent = `${accepted} of ${counted(sentences.length, "sentence")} accepted`;
    this.finished.hidden = !isFinished;
    this.finished.replaceChildren(
      ...(isFinished ? [h("b", {}, "Finished: every sentence is accepted."), this.exports] : []),
    );
    this.bar.replaceChildren(
      this.progress,
      h("div", { class: "chips" }, !isFinished && this.exports, this.clearButton),
    );
    this.list.draw(sentences, index, this.sides);
    this.counters.draw();
  }

  suggested({ parts, cut_off }) {
    this.counters.stopClock();
    this.spoken.textContent = parts.join("");
    if (cut_off) this.status.failed("The model had not ended at its length limit.");
  }

  changed() {
    const { connection, counters } = this;
    this.listener.wrote();
    // While the model works, painting would take one of its cores.
    const modelWorks = counters.since && connection.ready && !connection.served && this.editor.isTyping;
    if (modelWorks) return;
    requestAnimationFrame(() => {
      counters.draw();
      this.list.drawDraft(this.text.current);
    });
  }

  accepted() {
    this.text.read();
    this.status.say("");
    this.openSentence(this.text.nextOpen);
    this.listener.settled();
    this.editor.focus();
    if (!this.finished.hidden) this.finished.scrollIntoView({ block: "nearest" });
  }

  reset(sentences, label, news) {
    this.text.reset(sentences, label);
    this.refresh(`${news} Undo brings the work back.`);
  }

  toggleTerms() {
    const { source, typing } = this.editor;
    const root = this.element.getRootNode();
    const selection = root.getSelection?.() ?? getSelection();
    const term = source.text.contains(selection.anchorNode) ? String(selection) : "";
    const translation = typing.input.value.slice(typing.input.selectionStart, typing.input.selectionEnd);
    if (this.terms.element.hidden || term || translation) this.terms.open(term, translation);
    else this.terms.element.hidden = true;
  }

  editSource() {
    const { id, source } = this.text.current;
    if (this.editedSource !== id) this.sourceInput.value = source;
    this.editedSource = id;
    this.sourceForm.hidden = false;
    this.sourceInput.focus();
  }

  onSource(event) {
    event.preventDefault();
    const sources = this.sourceInput.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    if (!sources.length) return this.status.failed("A source cannot be empty.");
    const isMoved = sources.length > 1 && draftOf(this.text.current);
    this.text.rewrite(sources);
    this.editedSource = null;
    this.refresh(isMoved ? "Your translation stands under the first part. Share it out, and accept each part." : "");
  }

  join() {
    const isAcrossLines = /[\r\n]/.test(this.text.current.gap);
    this.text.joinWithNext();
    this.refresh(isAcrossLines ? "The line break between the two is gone. Undo brings it back." : "");
  }

  saveAsCorpus() {
    const { about, sentences } = this.text;
    const corpus = prompt("The new corpus's name", about.name);
    if (corpus === null) return;
    const request = {
      action: "to corpus",
      corpus,
      sentences: sentences.map(({ source, accepted }) => [source, accepted]),
    };
    this.status.say("Saving…");
    this.socket.tell(
      { ...request, source_lang: about.source_lang, target_lang: about.target_lang },
      ({ note, error }) => {
        this.status.say(note ?? "");
        this.status.failed(error ?? "");
        this.listener.savedCorpus();
      },
    );
  }
}
