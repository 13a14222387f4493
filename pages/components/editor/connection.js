// The panes' way to a model: it knows which model is meant, and how far that is from answering.

export class ModelConnection {
  /** The model is loaded and can be reached. */
  ready = false;
  device = "";

  /** `listener` may have `asked()`, `loading(progress or nothing)`, `waitingForServer()`, `failed(error)` and `socketIs(state)`. */
  constructor(socket, listener = {}) {
    Object.assign(this, { socket, listener });
    socket.onState = (state) => {
      if (state !== "open") this.ready = false;
      listener.socketIs?.(state);
    };
  }

  /** Without a `choice`, nothing is asked. A `served` model only continues a text: it has no segments, alternatives, assist or shading. */
  use({ choice, prompt = null, served = false }) {
    Object.assign(this, { choice, prompt, served, ready: false, device: "" });
  }

  /** A question has not had its last reply. */
  get waiting() {
    return this.socket.question !== null;
  }

  /** It replaces the open question. `onReply` gets each part of the answer. */
  ask(request, onReply = () => {}) {
    const { choice, prompt, listener } = this;
    if (!choice) return;
    listener.asked?.();
    this.socket.ask({ ...choice, prompt, ...request }, (reply) => {
      if (reply.device) this.device = this.served ? "Server" : `${reply.device.toUpperCase()}, ${reply.precision}`;
      if (reply.device || reply.loading) this.ready = !reply.loading;
      listener.loading?.(reply.loading);
      if (this.served && reply.device && request.action !== "load") listener.waitingForServer?.();
      if (reply.error) listener.failed?.(reply.error);
      else if (!reply.loading) onReply(reply);
    });
    listener.loading?.(this.ready ? null : {});
  }

  suggest(request, onReply) {
    this.ask({ action: "suggest", ...request }, onReply);
  }

  alternatives(request, onOptions) {
    this.ask({ action: "alternatives", ...request }, ({ alternatives }) => alternatives && onOptions(alternatives));
  }

  forget() {
    this.socket.forget();
  }
}
