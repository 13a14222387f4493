// The editor's line to the model. One request is in flight; of those asked for meanwhile, only the newest of each kind is sent.

class ModelLine {
  waiting = new Map();

  constructor(onLost) {
    this.onLost = onLost;
    this.connect();
  }

  connect() {
    this.socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/editor`);
    this.socket.onopen = () => this.sendNext();
    this.socket.onmessage = ({ data }) => {
      const { request, onReply } = this.flying;
      this.flying = null;
      if (!this.waiting.has(request.action)) onReply(JSON.parse(data));
      this.sendNext();
    };
    this.socket.onclose = () => {
      if (this.closed) return;
      if (this.flying && !this.waiting.has(this.flying.request.action)) this.waiting.set(this.flying.request.action, this.flying);
      this.flying = null;
      this.onLost();
      setTimeout(() => this.closed || this.connect(), 1000);
    };
  }

  ask(request, onReply) {
    this.waiting.set(request.action, { request, onReply });
    this.sendNext();
  }

  sendNext() {
    if (this.flying || !this.waiting.size || this.socket.readyState !== WebSocket.OPEN) return;
    [this.flying] = this.waiting.values();
    this.waiting.delete(this.flying.request.action);
    this.socket.send(JSON.stringify(this.flying.request));
  }

  close() {
    this.closed = true;
    this.socket.close();
  }
}
