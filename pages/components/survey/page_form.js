// Several steps that are shown together, can be revised in any order, and are answered at once.

import { h } from "../dom.js";

export class PageForm {
  /** `kind` is the module of the study's view.js. `first` is the page's first step that has no answer. */
  constructor(first, kind, session, settings) {
    const steps = session.steps.filter((step) => step.page === first.page && session.isOpen(step));
    const kept = (step) => session.store.get(`draft:${step.id}`) ?? { response: {}, milliseconds: 0 };
    Object.assign(this, { session, step: first, drafts: new Map(steps.map((step) => [step, kept(step)])) });
    this.since = document.hidden ? null : performance.now();
    const tools = {
      settings,
      identity: session.identity,
      onEdit: (step, response) => this.edited(step, response),
      log: (step, content) => session.log(step, content),
      submit: (responses) => this.submit(responses),
    };
    const saved = steps.map((step) => structuredClone(this.drafts.get(step).response));
    this.view = kind.mountPage(steps, saved, tools);
    const isRejected = steps.some(({ id }) => session.rejected.has(id));
    const problems = h("div", { class: "problems", role: "alert" }, isRejected && settings.words.rejected);
    this.element = h("div", {}, problems, this.view.parts);
  }

  /** Time counts only while the tab is seen, and for the step that was last edited. */
  countTime() {
    if (this.since !== null) this.drafts.get(this.step).milliseconds += Math.round(performance.now() - this.since);
    this.since = document.hidden ? null : performance.now();
  }

  save() {
    this.countTime();
  }

  /** Writing a draft also tells other tabs to give way, so it differs each time. */
  edited(step, response) {
    this.countTime();
    this.step = step;
    const draft = Object.assign(this.drafts.get(step), { response, at: Date.now() });
    if (!this.session.isFollowing) this.session.store.set(`draft:${step.id}`, draft);
  }

  submit(responses) {
    this.countTime();
    const steps = [...this.drafts];
    this.session.answerAll(steps.map(([step, { milliseconds }], index) => [step, responses[index], milliseconds]));
  }

  close() {
    this.view.close();
  }
}
