// The sentence editor in one fixed mode, with all that happens in it logged.

import { ModelConnection } from "../../../pages/components/editor/connection.js";
import { chip } from "../../../pages/components/editor/controls.js";
import { draftOf } from "../../../pages/components/editor/draft.js";
import { charge } from "../../../pages/components/editor/effort.js";
import { SentenceEditor } from "../../../pages/components/editor/sentence.js";
import { StudyModel } from "./model.js";
import { causeOf, Recorder } from "./recorder.js";

const NO_SOCKET = { question: null, forget() {} };

const spelled = (words) => words.map(({ space, text }) => space + text);

export class LoggedEditor {
  isOpen = false;
  leaving = new AbortController();

  /** `store` is the editor's. `listener` has `log(event)`, `stalled(isSo)` and `accepted()`. */
  constructor(mode, store, settings, identity, listener) {
    this.store = store;
    this.log = (event) => this.isOpen && listener.log(event);
    this.recorder = new Recorder(this.log);
    const ownMode = mode === "prefix" || mode === "segment" ? mode : "plain";
    this.connection =
      ownMode === "plain"
        ? new ModelConnection(NO_SOCKET)
        : new StudyModel(settings, identity, {
            stalled: listener.stalled,
            failed: () => this.recorder.isWaiting && this.log({ type: "failed" }),
            offered: (words) => this.log({ type: "alternatives", text: words.join(" ") }),
          });
    const preferences = new Map(Object.entries({ mode: ownMode, assist: settings.editor.assist, shade: false }));
    this.editor = new SentenceEditor(
      store,
      this.connection,
      { get: (name) => preferences.get(name) },
      {
        began: (event) => this.began(event),
        drawn: () => this.drawn(),
        accepting: ({ accepted }) => this.accepting(accepted),
        accepted: () => listener.accepted(),
      },
    );
    this.editor.setLanguages(settings);
    this.element = this.editor.element;
    this.undoButton = chip(settings.words.undo, () => this.undo("click"));
    this.editor.segments.joints.before(this.undoButton);
    this.listen();
  }

  listen() {
    const { editor, recorder, log } = this;
    const on = (target, type, listener) => target.addEventListener(type, listener, { signal: this.leaving.signal });
    for (const { input } of [editor.typing, editor.plain]) {
      on(input, "beforeinput", () => (this.selection = [input.selectionStart, input.selectionEnd]));
      for (const type of ["selectionchange", "keyup", "pointerup"]) on(input, type, () => recorder.moveCaret(input));
      on(input, "pointerdown", () => this.isOpen && this.clickInText());
    }
    on(editor.segments.input, "input", (event) => {
      if (editor.segments.selected === null) return;
      if (this.wordCause !== "paste" || !event.target.value)
        this.wordCause = causeOf(event) === "paste" ? "paste" : "key";
      log({ type: "word", text: event.target.value, cause: causeOf(event) });
    });
    this.element.addEventListener("pointerdown", () => log({ type: "click" }), true);
    on(this.element, "focusin", () => log({ type: "focus" }));
    on(this.element, "focusout", () => log({ type: "blur" }));
    on(document, "keydown", (event) => {
      const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
      if (!isUndo || editor.pane !== editor.segments || this.store.current.correction) return;
      event.preventDefault();
      this.undo("key");
    });
    on(document, "visibilitychange", () => log({ type: document.hidden ? "hide" : "show" }));
  }

  /** Placing the caret is the mouse's work in post-editing, so it counts in every mode. */
  clickInText() {
    charge(this.store.current, "click");
    this.store.save();
  }

  open(position) {
    const { typed, words } = this.store.current;
    Object.assign(this, { isOpen: true, earlier: [], settled: null });
    const shown = words ? spelled(words) : typed ? [typed] : [];
    this.recorder.open(shown.join(""), shown);
    this.isByPerson = Boolean(this.store.current.correction);
    this.editor.open(position);
    this.store.save();
    this.editor.focus();
  }

  /** Spaces around an accepted text are no change. */
  close(cause) {
    if (!this.isOpen) return;
    const sentence = this.store.current;
    if (sentence.accepted && draftOf(sentence) === sentence.accepted && !sentence.correction) {
      this.recorder.trim();
      sentence.typed = sentence.accepted;
    }
    this.log({ type: "close", cause });
    this.isOpen = false;
    this.editor.close();
  }

  remove() {
    this.close("leave");
    this.leaving.abort();
    this.connection.close?.();
  }

  began(event) {
    const { pane } = this.editor;
    this.isByPerson = true;
    if (!event) return this.remember();
    const cause = pane.inserting ? "suggestion" : causeOf(event);
    const isInPlace = cause !== "undo" && cause !== "redo" && event.inputType !== "insertFromDrop";
    const [from, to] = (isInPlace && this.selection) || [0, 0];
    const selected = from < to ? [from, to] : undefined;
    this.recorder.changeTo(pane.input.value, cause, selected, isInPlace ? pane.input.selectionEnd : 0);
    this.selection = null;
  }

  remember() {
    if (this.settled) this.earlier.push(this.settled);
    this.settled = null;
  }

  /** A text box has the browser's own undo. Kept segments have this one. */
  undo(action) {
    if (!this.earlier.length) return;
    const { segments } = this.editor;
    charge(this.store.current, action);
    Object.assign(this.store.current, this.earlier.pop(), { correction: null });
    this.connection.forget();
    this.isUndoing = true;
    segments.selected = null;
    segments.draw(false);
    this.isUndoing = false;
    this.editor.changed();
  }

  drawn() {
    const { pane, typing, segments } = this.editor;
    if (pane === typing) this.recorder.suggest(pane.suggestion);
    if (pane !== segments) return;
    const byState = { typed: this.wordCause ?? "key", kept: "suggestion", suggested: "model" };
    const [before, causes] = [
      this.recorder.text,
      pane.words.map(({ state }) => (this.isUndoing ? "undo" : byState[state])),
    ];
    this.recorder.changeWords(
      spelled(pane.words),
      causes,
      this.isUndoing ? "undo" : this.isByPerson ? "click" : "model",
    );
    this.settled = structuredClone({ words: pane.words, finish: this.store.current.finish });
    this.undoButton.disabled = !this.earlier.length;
    this.recorder.suggest(pane.busy ? null : this.recorder.text);
    if (this.isByPerson && !this.store.current.correction) this.wordCause = null;
    this.isByPerson = false;
    if (before !== this.recorder.text) this.store.save();
  }

  accepting(text) {
    const { recorder, editor } = this;
    if (text !== recorder.text.trim()) recorder.changeTo(editor.pane.suggestion, "suggestion");
    recorder.trim();
    this.log({ type: "accept" });
  }
}
