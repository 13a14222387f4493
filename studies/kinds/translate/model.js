// A participant's connection to the model. When that is slow or gone, it lets them go on alone.

import { ModelConnection } from "../../../pages/components/editor/connection.js";
import { EditorSocket } from "../../../pages/components/editor/socket.js";

const PATIENCE_MS = 3000;

export class StudyModel extends ModelConnection {
  /** `listener` has `stalled(isSo)`, `failed()` and `offered(words)`. */
  constructor({ preview, editor }, identity, listener) {
    const path = preview
      ? "/api/editor"
      : `/api/survey/model?${new URLSearchParams({ visit: JSON.stringify(identity) })}`;
    super(new EditorSocket(path), {
      failed: () => this.giveUp(true),
      socketIs: (state) => state !== "open" && this.giveUp(true),
    });
    this.own = listener;
    this.use({ choice: preview?.choice ?? {}, served: editor.served });
  }

  get isCutOff() {
    return (this.socket.state ?? "open") !== "open";
  }

  suggest(request, onReply) {
    this.ready = !this.isStalled;
    this.patience ??= setTimeout(() => this.giveUp(false), PATIENCE_MS);
    super.suggest(request, (reply) => {
      if (reply.start || reply.parts) this.settle(false);
      onReply(reply);
    });
    if (this.isCutOff) this.giveUp(true);
  }

  alternatives(request, onOptions) {
    super.alternatives(request, (options) => {
      onOptions(options);
      this.own.offered(options.map(({ word }) => word));
    });
  }

  forget() {
    super.forget();
    this.settle(this.isStalled);
  }

  giveUp(hasFailed) {
    if (!this.patience && !this.isStalled) return; // nobody is waiting
    this.ready = false;
    this.settle(true);
    if (hasFailed) this.own.failed();
  }

  settle(isStalled = false) {
    clearTimeout(this.patience);
    Object.assign(this, { patience: null, isStalled });
    this.own.stalled(isStalled);
  }

  close() {
    clearTimeout(this.patience);
    this.socket.close();
  }
}
