// Mounts the player in Streamlit. Both scripts come from this server's own routes.

const PLAYERS = new WeakMap();

async function loadLibraries() {
  const url = (name) => new URL(`sgdviz-assets/__VERSION__/${name}`, location.href).href;
  const plotly = new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url("plotly.js") });
    Object.assign(script, { onload: () => resolve(window.Plotly), onerror: reject });
    document.head.append(script);
  });
  const [Plotly, module] = await Promise.all([plotly, import(url("player.js"))]);
  return { Plotly, ...module };
}

const libraries = () => (window.sgdvizLibraries ??= loadLibraries());

function mount({ parentElement, data, setStateValue }) {
  if (!PLAYERS.has(parentElement)) {
    const report = (click) => setStateValue("click", { ...click, sent: Date.now() });
    // Holds the picture's place while the scripts load, so that the page does not jump.
    const waiting = Object.assign(document.createElement("div"), { className: "sgdviz-waiting", textContent: "Drawing…" });
    waiting.toggleAttribute("data-drawing", true);
    parentElement.append(waiting);
    const loaded = libraries().finally(() => waiting.remove());
    PLAYERS.set(parentElement, loaded.then(({ Player, Plotly }) => new Player(parentElement, Plotly, report)));
  }
  const player = PLAYERS.get(parentElement);
  player.then((ready) => ready.show(data));
  return () => {
    PLAYERS.delete(parentElement);
    player.then((ready) => ready.remove());
  };
}

function save({ data, key }) {
  // The function also runs when the theme changes, and one click must give one file.
  if (window.sgdvizSaved === key) return;
  window.sgdvizSaved = key;
  libraries().then(({ saveImage, Plotly }) => saveImage(Plotly, data));
}

function preload() {
  libraries();
}
