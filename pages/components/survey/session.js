// Where a participant stands, and the exchange with the server. An answer stays in storage until the server confirms it.

import { Store } from "../store.js";
import { identify } from "./identity.js";
import { Outbox } from "./outbox.js";

const EVENTS_EVERY_MS = 2000;
const PREPARING_MS = 5000;
const SILENT_MS = 60_000;
const READING_MS = 15 * 60_000; // for how long after a touch or a key someone may still be reading
const OPENING = ["consent", "before", "example"]; // the steps before a place is taken
const TOO_LARGE = 413;
const MALFORMED = 422;

// Half a surrogate pair, as a cut emoji leaves, would make the server refuse the whole request.
const wellFormed = (_, value) => (typeof value === "string" ? (value.toWellFormed?.() ?? value) : value);

/** The store's keys: `withdrawing`, and `answer:`, `draft:`, `read:` and `event:`, each followed by a step's id. */
export class Session {
  status = "loading";
  steps = [];
  answered = new Set();
  rejected = new Set();
  feedback = {};
  failures = 0;
  touchedAt = Date.now();
  isFollowing = false; // another tab has been worked in since this one
  opening = new Map(); // a crowded study may forget someone without a place, and these are then sent again

  constructor(settings, onChange) {
    this.onChange = onChange;
    this.preview = settings.preview;
    if (this.preview) {
      Object.assign(this, this.preview, { status: "active", store: new Store("", false) });
      return;
    }
    this.identity = identify(settings);
    this.store = new Store(`translab:${settings.study}:${this.identity.prolific?.pid ?? this.identity.token}:`);
    this.outbox = new Outbox(this.store);
    addEventListener("online", () => this.sync());
    addEventListener("storage", (event) => this.followOtherTab(event));
    const wouldLoseWork = () => this.store.forgetful && (!this.outbox.isEmpty || this.current?.page);
    addEventListener("beforeunload", (event) => wouldLoseWork() && event.preventDefault());
    document.addEventListener("visibilitychange", () => this.eventTimer && this.sync());
    if (this.store.get("withdrawing")) this.status = "withdrawing";
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => this.touch(), true);
    setInterval(() => this.stillReading && Date.now() - this.sentAt > SILENT_MS && this.sync(), SILENT_MS / 4);
    this.sync(true);
  }

  touch() {
    this.touchedAt = Date.now();
  }

  /** A slow reader keeps their place; a tab that was left open does not. */
  get stillReading() {
    const present = !document.hidden && Date.now() - this.touchedAt < READING_MS;
    return Boolean(this.joined) && this.status === "active" && present;
  }

  /** Nobody is told that they may close the page while anything is unsent. */
  get finished() {
    return this.status === "done" && (Boolean(this.preview) || this.outbox.isEmpty);
  }

  /** The first step that has no answer, stored or waiting. */
  get current() {
    return this.steps.find((step) => this.isOpen(step));
  }

  isOpen({ id }) {
    return !this.answered.has(id) && !this.store.get(`answer:${id}`);
  }

  /** The practice step whose feedback is still to be read. */
  get reviewing() {
    const step = this.steps[this.steps.indexOf(this.current) - 1];
    return step?.kind === "practice" && !this.store.get(`read:${step.id}`) ? step : null;
  }

  answer(step, response, milliseconds) {
    this.answerAll([[step, response, milliseconds]]);
  }

  answerAll(answers) {
    if (answers[0][0] !== this.current) return;
    for (const [step, response, milliseconds] of answers) {
      this.store.set(`answer:${step.id}`, { response, milliseconds, at: Date.now() });
      this.store.set(`draft:${step.id}`, null);
      if (OPENING.includes(step.id)) this.opening.set(step.id, this.store.get(`answer:${step.id}`));
      this.rejected.delete(step.id);
      if (this.preview && this.feedback[step.id]) Object.assign(this.feedback[step.id], response);
    }
    this.overruled = this.isFollowing = false;
    if (this.preview && !this.current) this.status = "done";
    this.onChange();
    this.sync();
  }

  log(step, content) {
    if (this.preview || step.kind === "example" || this.status !== "active" || !this.steps.includes(step)) return;
    this.outbox.addEvent(step.id, content);
    this.eventTimer ??= setTimeout(() => this.sync(), EVENTS_EVERY_MS);
  }

  /** The wish is kept like an answer, and sent until the server confirms it. */
  withdraw() {
    this.store.set("withdrawing", true);
    Object.assign(this, { status: "withdrawing", failures: 0 });
    this.onChange();
    this.sync();
  }

  followOtherTab({ key, newValue }) {
    if (!key?.startsWith(this.store.prefix)) return;
    const [what, step] = key.slice(this.store.prefix.length).split(":");
    if (what === "event" && this.status !== "done") return;
    this.isFollowing ||= (what === "draft" || what === "answer") && newValue !== null;
    if (what === "answer" && newValue === null) this.answered.add(step);
    this.onChange();
    if (what !== "draft" && what !== "event") this.sync(true);
  }

  post(path, extra = {}) {
    this.sentAt = Date.now();
    return fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...this.identity, ...extra }, wellFormed),
      signal: AbortSignal.timeout(20000),
    });
  }

  /** One request at a time; whatever is asked for meanwhile goes in the next. */
  async sync(afresh = false) {
    if (this.preview || this.status === "withdrawn") return;
    clearTimeout(this.eventTimer);
    this.eventTimer = null;
    this.wanted = true;
    this.afresh ||= afresh;
    if (this.busy) return;
    this.busy = true;
    clearTimeout(this.retry);
    while (this.wanted && this.status !== "withdrawn") {
      const known = this.afresh ? 0 : this.steps.length;
      const batch = this.outbox.nextBatch();
      this.wanted = this.afresh = false;
      try {
        // It takes its turn like any request, so that no answer is on its way when the others are erased.
        const withdrawing = this.status === "withdrawing" || this.store.get("withdrawing");
        await (withdrawing ? this.sendWithdrawal() : this.send(batch, known));
        this.failures = 0;
      } catch {
        this.outbox.sendLessThan(batch);
        this.afresh ||= known === 0;
        this.wanted = false;
        this.retry = setTimeout(() => this.sync(), Math.min(4000, 250 * 2 ** this.failures++) * (0.5 + Math.random()));
      }
      this.onChange();
    }
    this.busy = false;
  }

  async replyTo(response) {
    if (response.status === MALFORMED) return { status: "invalid" };
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.json();
  }

  async sendWithdrawal() {
    const reply = await this.replyTo(await this.post("/api/survey/withdraw"));
    this.store.set("withdrawing", null);
    this.takeStatus(reply);
  }

  async send(batch, known) {
    const { answers, events } = batch;
    const keptBefore = this.store.keys();
    const visit = { answers, events, known_steps: known, still_reading: this.stillReading };
    const response = await this.post("/api/survey", visit);
    if (response.status === TOO_LARGE && batch.keys.length) return this.split(batch, known);
    const reply = await this.replyTo(response);
    if (this.status === "withdrawing") return;
    const forgotten = this.joined && reply.joined === false;
    this.outbox.sendMore();
    this.takeStatus(reply);
    if (!reply.answered) return;
    this.takeSteps(reply, known);
    if (forgotten) this.joinAgain();
    else this.settle(reply, batch);
    if (reply.status === "active") this.dropOtherSteps([...keptBefore, ...answers.map(({ step }) => `draft:${step}`)]);
    const older = new Set(keptBefore); // newer events wait for their timer
    this.wanted ||= this.outbox.keys.some((key) => (older.has(key) || this.status !== "active") && this.store.get(key));
  }

  /** What is too large even alone can never be sent. An answer goes back into its form. */
  split(batch, known) {
    this.wanted = true;
    this.afresh ||= known === 0;
    if (batch.keys.length > 1) return this.outbox.sendLessThan(batch);
    this.outbox.removeEvents(batch);
    for (const answer of batch.answers) {
      this.takeBack(answer);
      this.rejected.add(answer.step);
    }
  }

  takeBack({ step, response, milliseconds }) {
    this.store.set(`answer:${step}`, null);
    if (step !== "consent") this.store.set(`draft:${step}`, { response, milliseconds });
  }

  takeStatus({ status, code, joined }) {
    Object.assign(this, { status, code, joined });
    if (status === "withdrawn") this.store.clear();
    if (status === "preparing") this.retry = setTimeout(() => this.sync(true), PREPARING_MS);
  }

  takeSteps(reply, known) {
    // Known steps keep their objects, so that the screen in use is not drawn again.
    const held = (step, index) => (this.steps[known + index]?.id === step.id ? this.steps[known + index] : step);
    this.steps = [...this.steps.slice(0, known), ...reply.steps.map(held)];
    if (!reply.joined) this.steps = this.steps.filter(({ id }) => OPENING.includes(id));
    this.answered = new Set([...reply.answered, ...(this.afresh ? this.answered : [])]);
    this.overruled ||= reply.overruled;
    Object.assign(this.feedback, reply.feedback);
  }

  settle(reply, batch) {
    this.outbox.removeEvents(batch);
    for (const answer of batch.answers.filter(({ step }) => reply.rejected.includes(step))) {
      this.takeBack(answer);
      if (reply.joined) this.rejected.add(answer.step);
      else this.afresh = this.wanted = true;
    }
    for (const id of reply.answered) {
      for (const key of [`answer:${id}`, `draft:${id}`]) if (this.store.get(key)) this.store.set(key, null);
    }
  }

  joinAgain() {
    for (const [id, answer] of this.opening) this.store.set(`answer:${id}`, answer);
    Object.assign(this, { answered: new Set(), feedback: {}, wanted: true });
  }

  /** Someone whom the server has forgotten gets another place, with other items under the same ids. */
  dropOtherSteps(keys) {
    const listed = new Set(this.steps.map(({ id }) => id));
    for (const key of keys) if (key.includes(":") && !listed.has(key.split(":")[1])) this.store.set(key, null);
  }
}
