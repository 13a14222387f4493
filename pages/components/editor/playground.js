// The playground: which view is shown, which text is open, and whether the page's model fits that text.

import { h } from "../dom.js";
import { ModelConnection } from "./connection.js";
import { chip, Switch } from "./controls.js";
import { Languages } from "./languages.js";
import { pairOf } from "./library.js";
import { Reports } from "./reports.js";
import { Shelf } from "./shelf.js";
import { Status } from "./status.js";
import { OpenText } from "./text.js";
import { TextForm } from "./text_form.js";
import { WatchPane } from "./watch.js";
import { Workbench } from "./workbench.js";

const CANNOT_STORE = "This browser cannot store your work. Export it before you leave the page.";

export class Playground {
  view = "translate";
  listening = new AbortController();

  /** `tell` gives the page the open text's languages and corpus, for which the page then chooses a model. */
  constructor(root, library, socket, preferences, tell) {
    Object.assign(this, { library, socket, tell, reports: new Reports(library, socket) });
    const status = new Status(() => this.bench.counters.cancelClock());
    const connection = new ModelConnection(socket, status);
    Object.assign(this, { status, connection, watch: new WatchPane(connection) });
    this.bench = new Workbench(
      { library, socket, connection, status, preferences },
      { wrote: () => this.drawState(), settled: () => this.settled(), savedCorpus: () => this.report(Date.now()) },
    );
    this.form = new TextForm(library, socket, {
      opened: (id) => this.openText(id),
      cancelled: () => this.show("translate"),
      failed: (problem) => status.failed(problem),
    });
    this.shelf = new Shelf(library, {
      open: (id) => this.openText(id),
      edit: (text) => this.edit(text),
      changed: () => this.reread(),
    });
    this.build(root);
    this.listen(root);
  }

  build(root) {
    this.views = new Switch({ translate: "Translate", texts: "My texts", watch: "Watch it work" }, (view) => {
      this.status.say("");
      this.show(view);
    });
    this.newButton = chip("New text", () => this.edit(null), { class: "chip needs-server" });
    this.undoButton = chip("Undo", () => this.travel("undo"));
    this.redoButton = chip("Redo", () => this.travel("redo"));
    this.title = h("div", { class: "title text" });
    const bar = h(
      "div",
      { class: "bar views" },
      h("div", { class: "chips" }, this.views.element, this.newButton),
      h("div", { class: "chips" }, this.status.element, this.undoButton, this.redoButton),
    );
    this.panes = { translate: this.bench, texts: this.shelf, form: this.form, watch: this.watch };
    this.element = h(
      "div",
      {},
      bar,
      this.status.messages,
      this.title,
      Object.values(this.panes).map((pane) => pane.element),
    );
    root.append(this.element);
  }

  listen(root) {
    const { library, listening } = this;
    const { signal } = listening;
    library.history.takeFrom(library.key("translab history"));
    library.storage.watch((key) => this.changedElsewhere(key), signal);
    addEventListener("pagehide", () => this.keepHistory(), { signal });
    addEventListener("pageshow", ({ persisted }) => persisted && this.reread(), { signal });
    addEventListener("beforeunload", (event) => library.storage.forgetful && event.preventDefault(), { signal });
    // After Accept, the second click of a double click may find another button under it.
    const guard = (event) => event.detail > 1 && this.bench.editor.hasJustAccepted && event.stopPropagation();
    root.addEventListener("click", guard, { capture: true, signal });
    this.element.onkeydown = (event) => {
      if (
        event.key?.toLowerCase() !== "z" ||
        !(event.ctrlKey || event.metaKey) ||
        event.target.matches("textarea, input")
      )
        return;
      event.preventDefault();
      (event.shiftKey ? this.redoButton : this.undoButton).click();
    };
  }

  keepHistory() {
    this.library.history.keepIn(this.library.key("translab history"));
  }

  close() {
    this.keepHistory();
    this.listening.abort();
    this.bench.close();
    this.socket.close();
  }

  configure(settings) {
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    const isFirst = !this.settings;
    Object.assign(this, { settings, languages: new Languages(settings.languages) });
    this.status.megabytes = settings.megabytes;
    this.watch.configure(settings);
    if (isFirst) this.start();
    if (this.view === "form") this.chooseModel();
    else this.show(this.view);
  }

  get pageLanguages() {
    const [source_lang, target_lang] = this.settings.opened;
    return { source_lang, target_lang };
  }

  get isGuest() {
    return this.settings.guest_key !== null;
  }

  /** A guest without a model has come by a link that no longer works. */
  get isStranded() {
    return this.isGuest && !this.settings.choice;
  }

  /** The text that was open last. A guest's must fit their link, and a newcomer gets the example. */
  start() {
    const { library, settings } = this;
    const fits = (text) => !this.isGuest || this.isStranded || pairOf(text) === pairOf(this.pageLanguages);
    const texts = library.texts().filter(fits);
    const usable = texts.filter((text) => !text.deleted);
    let id = (usable.find((text) => text.id === library.get("open")) ?? usable[0])?.id;
    if (!texts.length && settings.example.length && !this.isStranded) {
      id = library.add(
        { name: "Example", ...this.pageLanguages },
        settings.example.map((source) => ({ source, gap: " " })),
      );
    }
    this.text = id && new OpenText(library, id, settings.limits);
    this.element.hidden = this.isStranded && !texts.length;
    this.element.classList.toggle("stranded", this.isStranded);
    this.reports.sync();
  }

  /** `again` makes the page draw anew, though nothing else has changed. */
  report(again) {
    const { about } = this.text;
    this.tell([about.source_lang, about.target_lang, about.corpus ?? null, ...(again ? [again] : [])]);
  }

  chooseModel() {
    const { settings, connection } = this;
    const about = this.text?.isThere ? this.text.about : null;
    const wanted = about && [about.source_lang, about.target_lang, about.corpus ?? null];
    this.fits =
      !about ||
      (this.isGuest ? pairOf(about) === pairOf(this.pageLanguages) : String(wanted) === String(settings.opened));
    if (!this.fits && !this.isGuest) this.report();
    const chosen = this.fits ? settings : { choice: null };
    if (
      JSON.stringify([chosen.choice, chosen.prompt ?? null]) !== JSON.stringify([connection.choice, connection.prompt])
    )
      connection.use(chosen);
  }

  show(view) {
    const { text, bench, library } = this;
    if (view === "translate" && !text?.isThere) {
      return this.isStranded || library.texts().length ? this.show("texts") : this.edit(null);
    }
    this.view = view;
    this.views.show(view);
    for (const [name, pane] of Object.entries(this.panes)) pane.element.hidden = name !== view;
    this.title.hidden = view !== "translate";
    bench.close();
    if (view !== "form") this.form.close();
    this.chooseModel();
    if (view === "texts") this.shelf.draw(this.languages);
    if (view === "watch") this.connection.ask({ action: "load" });
    if (view === "translate") {
      const model = this.connection.choice?.model;
      const about = [this.languages.pair(text.about), model && `with ${model}`].filter(Boolean).join(", ");
      this.title.replaceChildren(
        h("b", {}, h("bdi", {}, text.about.name)),
        h("span", { class: "muted small" }, ` ${about}`),
      );
      bench.open(
        text,
        this.languages.sides(text.about),
        this.fits ? this.settings : { ...this.settings, memory: null },
      );
    }
    this.drawState();
  }

  edit(text) {
    const last = this.isGuest || !this.text?.about ? this.pageLanguages : this.text.about;
    this.form.open(
      text ?? { source_lang: last.source_lang, target_lang: last.target_lang },
      this.settings,
      this.languages,
    );
    this.show("form");
    this.form.focus();
  }

  openText(id) {
    this.text = new OpenText(this.library, id, this.settings.limits);
    this.library.note("open", id);
    this.status.say("");
    this.status.failed("");
    this.show("translate");
    this.bench.editor.focus();
  }

  reread() {
    this.text?.read();
    if (this.view === "translate" || this.view === "texts") this.show(this.view);
    this.settled();
  }

  /** Another tab's typing in another sentence must not disturb the suggestion here. */
  changedElsewhere(key) {
    const { library, text } = this;
    const is = (kind) => key === null || key.startsWith(library.key(kind, ""));
    if (!this.settings || !["text", "sentence", "glossary"].some(is)) return;
    const other =
      text?.isThere && is("sentence") && text.sentences.find((one) => text.keyOf(one) === key && one !== text.current);
    if (other) {
      text.reload(other);
      if (this.view === "translate") this.bench.drawProgress();
    } else if (this.view !== "translate" || !is("sentence") || key === null || key === text.keyOf(text.current)) {
      text?.read();
      if (this.view === "translate" || this.view === "texts") this.show(this.view);
    }
  }

  settled() {
    this.reports.sync();
    this.drawState();
  }

  drawState() {
    const { history, storage } = this.library;
    for (const [button, steps, verb] of [
      [this.undoButton, history.done, "Undo"],
      [this.redoButton, history.undone, "Redo"],
    ]) {
      button.disabled = !steps.length;
      button.title = steps.length ? `${verb} ${steps.at(-1).label}` : "";
    }
    const isForeign = this.isGuest && !this.isStranded && !this.fits && this.view === "translate";
    const foreign =
      isForeign &&
      `This link's model translates ${this.languages.pair(this.pageLanguages)} only. You can still type and export.`;
    this.status.warn(storage.forgetful ? CANNOT_STORE : foreign || "");
  }

  /** It shows the sentence that has changed, in whichever text that is. */
  travel(direction) {
    const { library } = this;
    const step = library.history[direction]();
    const keys = new Set(step?.changes.map(({ key }) => key));
    const holds = (sentence) => keys.has(library.key("sentence", sentence.id));
    const owner = library.texts().find((text) => !text.deleted && text.sentences.some(holds));
    this.text?.read();
    if (owner && owner.id !== this.text?.id) this.text = new OpenText(library, owner.id, this.settings.limits);
    if (owner && !holds(this.text.current)) this.text.go(this.text.sentences.findIndex(holds));
    this.show(owner || this.view !== "texts" ? "translate" : "texts");
    this.settled();
    const done = direction === "undo" ? "Undid" : "Redid";
    this.status.say(
      step ? `${done} ${step.label}.` : "That has been changed in another tab since, so it stays as it is.",
    );
  }
}
