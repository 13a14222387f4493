// Puts the playground, with the browser's storage and the server's websocket, or a stored replay on a page.

import { shadowIn } from "../dom.js";
import { Store } from "../store.js";
import { Library } from "./library.js";
import { Playground } from "./playground.js";
import { Replay } from "./replay.js";
import { EditorSocket } from "./socket.js";
import { setStrings } from "./strings.js";
import { setWordPattern } from "./words.js";

function newPlayground(root, { guest_key }, parent) {
  const isGuest = guest_key !== null;
  const socket = new EditorSocket(`/api/editor${isGuest ? `?key=${encodeURIComponent(guest_key)}` : ""}`);
  const library = new Library(new Store("translab:editor:"), isGuest ? "guest" : "own");
  return new Playground(root, library, socket, new Store("translab:editor:preference:"), (text) =>
    parent.translabTell(text),
  );
}

function newReplay(root) {
  const replay = new Replay();
  root.append(replay.element);
  return replay;
}

export default function (parent, { css, word, strings, replay, ...settings }) {
  setWordPattern(word);
  setStrings(strings);
  // Code from before an upgrade would misread these settings, so it is replaced. Its work is in the browser's storage.
  if (!(parent.translabEditor instanceof (replay ? Replay : Playground))) {
    parent.translabEditor?.close?.();
    parent.replaceChildren();
    parent.translabEditor = (replay ? newReplay : newPlayground)(shadowIn(parent, css), settings, parent);
  }
  const shown = parent.translabEditor;
  if (replay) return shown.start(replay.reference, settings.target, replay.runs, false);
  shown.configure(settings);
  return () => setTimeout(() => parent.isConnected || shown.close());
}
