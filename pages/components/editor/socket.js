// The websocket to the server. Only the newest question for the model counts; errands are resent until answered.

const REFUSALS = { 1008: "refused", 1013: "full" };

export class EditorSocket {
  lastId = 0;
  question = null;
  errands = new Map();

  /** Hears "open", "lost", "refused", "full", or a number of seconds for which a guest link's rate makes it wait. */
  onState = () => {};

  /** `path` is a route of this server, with its query. */
  constructor(path) {
    this.path = path;
    this.connect();
  }

  connect() {
    this.socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${this.path}`);
    this.socket.onopen = () => {
      if (!this.isRefused) this.setState("open"); // a refusal also begins with an open socket
      for (const waiting of [this.question, ...this.errands.values()]) this.send(waiting);
    };
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.socket.onclose = ({ code }) => {
      if (this.closed) return;
      this.setState(REFUSALS[code] ?? "lost");
      setTimeout(() => this.closed || this.connect(), this.isRefused ? 10_000 : 1000);
    };
  }

  get isRefused() {
    return Object.values(REFUSALS).includes(this.state);
  }

  setState(state) {
    this.state = state;
    this.onState(state);
  }

  receive(reply) {
    if (this.state !== "open") this.setState("open");
    const { id } = reply;
    const waiting = this.question?.request.id === id ? this.question : this.errands.get(id);
    if (!waiting) return;
    if (reply.wait) {
      this.onState(Math.ceil(reply.wait));
      setTimeout(() => (waiting === this.question || this.errands.has(id)) && this.send(waiting), 1000 * reply.wait);
      return;
    }
    if (reply.done || reply.error) {
      if (waiting === this.question) this.question = null;
      else this.errands.delete(id);
    }
    waiting.onReply(reply);
  }

  send(waiting) {
    if (waiting && this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(waiting.request));
  }

  entry(request, onReply) {
    // Half of a character, as an input method can leave for a moment, is not valid JSON text.
    const whole = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
    return { request: { ...JSON.parse(JSON.stringify(request, whole)), id: ++this.lastId }, onReply };
  }

  ask(request, onReply) {
    this.question = this.entry(request, onReply);
    this.send(this.question);
  }

  /** Replies to the open question are no longer wanted. */
  forget() {
    this.question = null;
  }

  /** Returns a function that calls it off. */
  tell(request, onReply) {
    const errand = this.entry(request, onReply);
    this.errands.set(errand.request.id, errand);
    this.send(errand);
    return () => this.errands.delete(errand.request.id);
  }

  close() {
    this.closed = true;
    this.socket.close();
  }
}
