// The survey's shell. It draws the next step at once from what it holds, while the session stores the last answer.

import { h } from "../dom.js";
import { ownLink } from "./identity.js";
import { PageForm } from "./page_form.js";
import { Session } from "./session.js";
import { StepForm } from "./step_form.js";
import { fill } from "./words.js";

const TURNED_AWAY = ["full", "paused", "closed", "withdrawn"];

export class Survey {
  /** `kind` is the module of the study's view.js. */
  constructor(root, settings, kind) {
    Object.assign(this, { root, settings, kind, words: settings.words });
    this.screen = h("div");
    this.network = h("p", { class: "network", role: "status" });
    this.footer = h("footer");
    const language = { lang: settings.language, dir: settings.direction };
    const parts = [this.header(), h("main", {}, this.screen), this.network, this.footer];
    root.append(h("div", { class: "survey", ...language }, parts));

    root.addEventListener("click", (event) => this.guardDoubleClick(event), true);
    (settings.preview ? root : document).addEventListener("keydown", (event) => this.onKey(event));
    document.addEventListener("visibilitychange", () => this.form?.save());
    this.session = new Session(settings, () => this.render());
    this.render();
  }

  /** The second click of a double click must not land on the screen that the first one brought. */
  guardDoubleClick(event) {
    if (event.detail === 1) this.clickedOn = this.showing;
    if (event.detail > 1 && this.clickedOn !== this.showing) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  onKey(event) {
    const target = event.composedPath()[0];
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || this.form instanceof PageForm) return;
    if (event.key === "Enter" && event.repeat && !target.matches("textarea")) event.preventDefault();
    if (event.repeat || target.matches("textarea, input[type=text], footer *")) return;
    if (/^\d$/.test(event.key)) this.form?.pressDigit(Number(event.key), target);
    if (event.key === "Enter" && !target.matches("button, a")) {
      event.preventDefault();
      this.screen.querySelector("button.primary")?.click();
    }
  }

  render() {
    const { session, words } = this;
    const leaving = session.status === "withdrawing";
    this.network.textContent = this.networkNotice(leaving);
    const joined = Boolean(session.joined) && !leaving;
    if (joined !== this.footer.hasChildNodes()) this.footer.replaceChildren(...(joined ? this.footerParts() : []));

    const { current, reviewing, status } = session;
    const active = status === "active";
    if (session.finished) this.show("done", () => this.thanks());
    else if (leaving && session.failures) this.show("withdrawing again", () => this.stillWithdrawing());
    else if (!active && status !== "done") this.show(status, () => this.standstill(status));
    else if (active && session.feedback[reviewing?.id])
      this.show(`feedback ${reviewing.id}`, () => this.feedback(reviewing));
    else if (active && current?.page && session.isFollowing) this.show("elsewhere", () => this.inAnotherTab());
    else if (active && current && !reviewing) this.show(current, () => this.ask(current));
    else this.show("saving", () => [this.heading(words.saving)]);
  }

  networkNotice(leaving) {
    const { session, words } = this;
    if (session.failures > 1 && !leaving) return session.store.forgetful ? words.offline_unkept : words.offline;
    return session.overruled && session.joined ? words.answered_elsewhere : "";
  }

  /** Draws only when the screen changes or another tab edits it, so that nothing being typed is disturbed. */
  show(key, build) {
    if (key === this.showing && !this.form?.editedElsewhere) return;
    const first = !this.showing || this.showing === "loading";
    this.form?.close?.();
    Object.assign(this, { showing: key, form: null });
    this.screen.replaceChildren(...build().flat().filter(Boolean));
    this.screen.dataset.step = key.id ?? key;
    if (!first) this.screen.querySelector("h1").focus({ preventScroll: true });
    if (!this.settings.preview) this.root.host.scrollTop = 0;
    this.form?.view.shown?.();
  }

  header() {
    const { settings, words } = this;
    const notices = [settings.preview && words.preview, settings.demo && words.demo];
    const shown = notices.map((text) => text && h("p", { class: "notice" }, text));
    return h("header", {}, h("span", { class: "study" }, settings.title), shown);
  }

  heading(text) {
    return h("h1", { tabindex: -1 }, text);
  }

  standstill(status) {
    const turnedAway = this.settings.access === "prolific" && TURNED_AWAY.includes(status);
    return [this.heading(this.words[status]), turnedAway && h("p", {}, this.words.prolific_return)];
  }

  stillWithdrawing() {
    const { session, words } = this;
    return [
      this.heading(words.withdrawing),
      h("p", { class: "problems", role: "alert" }, words.withdraw_retrying),
      this.action(words.try_again, () => session.sync()),
    ];
  }

  inAnotherTab() {
    const goOn = () => {
      this.session.isFollowing = false;
      this.render();
    };
    return [this.heading(this.words.other_tab), this.action(this.words.go_on, goOn)];
  }

  action(label, onclick) {
    return h("div", { class: "actions" }, h("button", { class: "primary", onclick }, label));
  }

  progress({ kind, n, total }) {
    const text = fill(this.words[kind === "practice" ? "practice" : "progress"], { n, total });
    const bar = h("progress", { value: n - 1, max: total, "aria-label": text });
    return h("div", { class: "progress" }, bar, h("span", {}, text));
  }

  ask(step) {
    const { settings, words } = this;
    if (step.page) {
      this.form = new PageForm(step, this.kind, this.session, settings);
      return [this.progress(step), this.heading(this.form.view.title), this.form.element];
    }
    const item = step.kind === "item" || step.kind === "practice";
    const title = item ? settings.prompt : step.kind === "consent" ? settings.title : (step.title ?? words[step.id]);
    this.form = new StepForm(step, this.kind, this.session, settings);
    return [item && this.progress(step), this.heading(title), this.form.element];
  }

  feedback(step) {
    const { session, settings, words } = this;
    const { verdict, parts } = this.kind.feedback(step, session.feedback[step.id], settings);
    const goOn = () => {
      session.store.set(`read:${step.id}`, true);
      this.render();
    };
    return [this.progress(step), this.heading(verdict), parts, this.action(words.next, goOn)];
  }

  thanks() {
    const { session, settings, words } = this;
    const href = `https://app.prolific.com/submissions/complete?${new URLSearchParams({ cc: session.code })}`;
    return [
      this.heading(words.thanks),
      !settings.preview && h("p", {}, words.stored),
      session.code && h("p", {}, words.code, h("strong", { class: "code" }, session.code)),
      settings.access === "prolific" && h("a", { class: "button primary", href, rel: "noreferrer" }, words.prolific),
    ];
  }

  footerParts() {
    const { session, words } = this;
    const fold = (title, help, control) => h("details", {}, h("summary", {}, title), h("p", {}, help), control);
    const address = { readonly: true, value: ownLink(session.identity), dir: "ltr", "aria-label": words.own_link };
    const link = h("input", { ...address, onfocus: () => link.select() });
    const erase = h("button", { onclick: () => session.withdraw() }, words.withdraw_confirm);
    return [fold(words.own_link, words.own_link_help, link), fold(words.withdraw, words.withdraw_help, erase)];
  }
}
