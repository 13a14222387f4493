// A text box without a model, for translating from scratch and for post-editing.

import { strings } from "./strings.js";
import { TypingPane } from "./typing.js";

export class PlainPane extends TypingPane {
  constructor(connection, listener) {
    super(connection, listener);
    this.element.replaceChildren(this.box);
  }

  get hint() {
    return strings.hint_plain;
  }

  follow() {
    this.suggestion = this.input.value;
    this.draw();
  }
}
