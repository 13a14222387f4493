// What the user is told about the model and the connection. It can be a `ModelConnection`'s listener.

import { h } from "../dom.js";

const SOCKET_STATES = {
  open: "",
  lost: "Reconnecting… Your text is kept.",
  full: "As many people are using this link as it allows. Waiting for a place…",
  refused: "Your access has ended. Your texts are kept in this browser, and you can export them.",
};

export class Status {
  /** The size of the model's download, where that is known. */
  megabytes = null;
  text = h("span", { class: "muted status", role: "status" });
  progress = h("progress", { "aria-label": "Loading the model", hidden: true });
  element = h("span", { class: "chips" }, this.progress, this.text);
  problem = h("div", { class: "problems", role: "alert" });
  /** Unlike a problem, it stays for as long as it is true. */
  warning = h("div", { class: "problems", role: "alert" });
  news = h("div", { class: "news", role: "status" });
  messages = h("div", {}, this.warning, this.problem, this.news);

  /** `onLoading` is called while the server reports that the model is not there yet. */
  constructor(onLoading = () => {}) {
    this.onLoading = onLoading;
  }

  asked() {
    this.problem.textContent = "";
  }

  say(news) {
    this.news.textContent = news;
  }

  warn(warning) {
    if (this.warning.textContent !== warning) this.warning.textContent = warning;
  }

  failed(message) {
    this.problem.textContent = message;
  }

  loading(progress) {
    if (this.isCutOff) return;
    const { megabytes, seconds } = progress ?? {};
    const size = this.megabytes;
    if (seconds !== undefined) this.onLoading();
    this.progress.hidden = !progress;
    if (megabytes && size) this.progress.value = Math.min(megabytes / size, 0.99);
    else this.progress.removeAttribute("value");
    const downloading = `Downloading the model: ${megabytes} MB${size ? ` of about ${size}` : ""}`;
    const doing = megabytes ? downloading : "Loading the model";
    this.text.textContent = progress ? doing + (seconds ? `, ${seconds} s` : "") : "";
  }

  waitingForServer() {
    this.text.textContent = "Waiting for the server…";
  }

  socketIs(state) {
    this.isCutOff = ["lost", "refused", "full"].includes(state);
    if (this.isCutOff) this.progress.hidden = true;
    if (state === "open" && !this.progress.hidden) return;
    this.text.textContent = SOCKET_STATES[state] ?? `You are at this link's limit of requests. Waiting ${state} s…`;
  }
}
