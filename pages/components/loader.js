// The one script that a page is given. It imports a component's modules, and keeps trying on a bad connection.

const STALLED_MS = 20_000;
const GONE = 410; // the server was upgraded

// On the window, since Streamlit may evaluate this script once for each component.
window.translabImports ??= new Map();

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
const backOff = (failures) => pause(Math.min(4000, 250 * 2 ** failures) * (0.5 + Math.random()));

/** The preloads fetch every file at once, where `import` alone would find them a level at a time. */
function importAll(base, { entries, files }) {
  for (const file of files) {
    document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href: base + file }));
  }
  return Promise.all(entries.map((entry) => import(base + entry)));
}

/** Brings one file into the browser's cache, however many tries that takes. False if it is gone for good. */
async function cacheFile(address) {
  for (let failures = 0; ; failures++) {
    try {
      const response = await fetch(address, { signal: AbortSignal.timeout(STALLED_MS * (failures + 1)) });
      await response.arrayBuffer();
      if (response.ok || response.status === GONE) return response.ok;
    } catch {
      // It is tried again.
    }
    await backOff(failures);
  }
}

/**
 * The entries' modules, or null if their version is gone.
 * A browser remembers a failed import until the page is reloaded, so each retry has addresses of its own.
 */
async function load(code) {
  for (let attempt = 0; ; attempt++) {
    const base = `${location.origin}/modules/${code.version}${attempt ? `-${attempt}` : ""}/`;
    // File by file, or a connection that loses one request in five would hardly ever bring them all.
    if (attempt && (await Promise.all(code.files.map((file) => cacheFile(base + file)))).includes(false)) return null;
    try {
      const modules = await Promise.race([importAll(base, code), pause(STALLED_MS)]);
      if (modules) return modules;
    } catch (error) {
      if (!(error instanceof TypeError)) throw error; // a failed fetch is always a TypeError
      console.warn(error);
    }
    await backOff(attempt);
  }
}

export default function start({ data: { code, settings }, parentElement, setStateValue }) {
  const name = [code.version, ...code.entries].join(" ");
  if (!window.translabImports.has(name)) window.translabImports.set(name, load(code));
  parentElement.translabLatest = settings;
  parentElement.translabTell = (value) => setStateValue("told", value);
  const mounted = window.translabImports.get(name).then((modules) => {
    if (parentElement.translabLatest !== settings || !parentElement.isConnected) return;
    // Streamlit reconnects without running the page again, so only a reload would name the new version.
    if (!modules) return location.reload();
    const [main, ...extras] = modules;
    return main.default(parentElement, settings, ...extras);
  });
  return () => mounted.then((cleanUp) => cleanUp?.());
}
