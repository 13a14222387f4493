// The editor's own parts, with the test's functions in place of the server. scripted.py evaluates this in a blank page.
async ({ base, css, word, strings, mode, settings }) => {
  const load = (name) => import(`${base}/pages/components/${name}.js`);
  const own = ["connection", "draft", "library", "playground", "sentence", "strings", "words"].map(
    (name) => `editor/${name}`,
  );
  const parts = Object.assign({}, ...(await Promise.all(["dom", "store", ...own].map(load))));
  parts.setWordPattern(word);
  parts.setStrings(strings);
  const root = parts.shadowIn(document.body, css);

  const socket = {
    question: null,
    ask(request, onReply) {
      const question = {};
      this.question = question;
      window.scriptedModel(request).then((reply) => {
        if (this.question !== question) return;
        this.question = null;
        onReply({ ...reply, device: "cpu", precision: "float32" });
      });
    },
    tell(request, onReply) {
      let isWanted = true;
      window.scriptedErrand(request).then((reply) => {
        if (isWanted && reply) onReply(reply);
        if (request.action === "ahead") document.body.dataset.ahead = request.source;
      });
      return () => (isWanted = false);
    },
    forget() {
      this.question = null;
    },
  };

  if (settings) {
    const library = new parts.Library(new parts.Store("translab:editor:"), settings.guest_key ? "guest" : "own");
    const tell = (opened) => setTimeout(() => playground.configure({ ...settings, opened }));
    const playground = new parts.Playground(
      root,
      library,
      socket,
      new parts.Store("translab:editor:preference:"),
      tell,
    );
    playground.configure(settings);
    return;
  }
  const current = { ...parts.blankSentence(), source: "A source." };
  const store = { current, passage: { source: current.source }, save() {}, memory: () => [] };
  const connection = new parts.ModelConnection(socket);
  connection.use({ choice: {} });
  const accepted = (counts) => Object.assign(window, { counts, accepted: current.accepted });
  const editor = new parts.SentenceEditor(store, connection, new Map([["mode", mode]]), { accepted });
  root.append(editor.element);
  editor.open();
};
