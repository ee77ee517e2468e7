// @ts-check
// Draws the blocks of interface/blocks.py. What is on the page is kept and updated, never rebuilt.
import { Player, saveImage } from "../player/player.js";
import { recordVideo } from "../player/video.js";
import { CONTROLS, floating, helpMark, make, whenChanged } from "./controls.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {import("./connection.js").Block} Block
 * @typedef {import("./controls.js").Drawn} Drawn
 */

/** Keeps an element's children in step with a list of blocks. */
export class Blocks {
  /**
   * @param {App} app
   * @param {HTMLElement} root
   */
  constructor(app, root) {
    this.app = app;
    this.root = root;
    /** @type {Map<string, Drawn>} */
    this.drawn = new Map();
  }

  /** @param {Block[]} blocks */
  update(blocks) {
    /** @type {Map<string, [Drawn, Block]>} */
    const wanted = new Map();
    for (const block of blocks) {
      let name = [block.kind, block.key ?? block.edit?.[0] ?? block.label, block.style, block.level].join(" ");
      while (wanted.has(name)) name += "+";
      wanted.set(name, [this.drawn.get(name) ?? DRAWERS[block.kind](this.app, block), block]);
    }
    for (const [name, drawn] of this.drawn) {
      if (wanted.has(name)) continue;
      drawn.remove?.();
      drawn.root.remove();
    }
    this.drawn = new Map([...wanted].map(([name, [drawn]]) => [name, drawn]));
    [...wanted.values()].forEach(([drawn, block], at) => {
      // Moving an element takes the focus from it, so only those out of place are moved.
      if (this.root.children[at] !== drawn.root) this.root.insertBefore(drawn.root, this.root.children[at]);
      drawn.update(block);
    });
  }

  remove() {
    this.update([]);
  }
}

/**
 * An element that is filled afresh whenever its block changes.
 * @param {HTMLElement} root
 * @param {(block: Block) => (Node | string)[]} children
 * @returns {Drawn}
 */
function plain(root, children) {
  return { root, update: whenChanged((block) => root.replaceChildren(...children(block))) };
}

/** @param {string} colour */
function swatch(colour) {
  const mark = make("i", { className: "sgdviz-swatch" });
  mark.style.background = colour;
  return colour ? [mark] : [];
}

/**
 * @param {Blob} content
 * @param {string} name
 */
function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * An offline player with its equations as MathML, which needs no script or font of ours.
 * @param {any} katex
 * @param {BufferSource} content
 */
function withEquations(katex, content) {
  const page = new DOMParser().parseFromString(new TextDecoder().decode(content), "text/html");
  for (const piece of page.querySelectorAll("[data-latex]")) {
    katex.render(piece.getAttribute("data-latex"), piece, { output: "mathml", throwOnError: false, strict: false });
  }
  return new Blob([`<!doctype html>\n${page.documentElement.outerHTML}`]);
}

/**
 * @param {App} app
 * @param {string} latex
 */
function typeset(app, latex) {
  const piece = make("span");
  app.whenLoaded(piece, "katex", (katex) => katex.render(latex, piece, { throwOnError: false, strict: false }));
  return piece;
}

/**
 * @param {App} app
 * @param {string | string[]} prose Plain text, or pieces that are text and LaTeX by turns.
 */
function inline(app, prose) {
  return [prose].flat().map((piece, at) => (at % 2 ? typeset(app, piece) : piece));
}

/**
 * A blank line in the text starts another.
 * @param {(Node | string)[]} pieces
 */
function paragraphs(pieces) {
  const found = [make("p")];
  for (const piece of pieces) {
    const [first, ...others] = typeof piece === "string" ? piece.split(/\n\s*\n/) : [piece];
    found.at(-1)?.append(first);
    found.push(...others.map((text) => make("p", {}, text)));
  }
  return found;
}

/** @type {Record<string, (app: App, first: Block) => Drawn>} */
const DRAWERS = {
  ...CONTROLS,

  Heading: () => plain(make("div", { className: "sgdviz-title" }), ({ title, intro, level }) =>
    [make(level === 1 ? "h1" : "h2", {}, title), " ", make("p", {}, intro)]),

  Verdict(app) {
    const root = make("p", { className: "sgdviz-verdict", role: "status" });
    return plain(root, ({ sentence, reason, is_good }) => {
      root.classList.toggle("sgdviz-good", is_good);
      return [make("strong", {}, ...inline(app, sentence)), " ", ...inline(app, reason)];
    });
  },

  Words: (app, { style }) => plain(
    make("div", { className: `sgdviz-${style}`, role: style === "problem" ? "alert" : null }),
    (block) => paragraphs([...swatch(block.swatch), ...inline(app, block.text)]),
  ),

  Equations(app) {
    const root = make("div", { className: "sgdviz-equations" });
    /** @type {Map<string, HTMLElement>} */
    let pieces = new Map();
    return plain(root, ({ parts }) => {
      pieces = new Map(parts.map((/** @type {string} */ latex) => [latex, pieces.get(latex) ?? typeset(app, latex)]));
      root.hidden = !parts.length;
      return [...pieces.values()];
    });
  },

  Listing: (app, { label }) => plain(
    make("div", { className: "sgdviz-table", tabIndex: 0, role: "region", ariaLabel: label }),
    ({ header, rows, swatches }) => {
      const head = header.map((/** @type {string} */ name) => make("th", { scope: "col" }, name));
      const body = rows.map((/** @type {string[]} */ [name, ...cells], /** @type {number} */ at) =>
        make("tr", {}, make("th", { scope: "row" }, ...swatch(swatches[at]), name), ...cells.map((cell) => make("td", {}, cell))));
      return [make("table", {}, make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...body))];
    },
  ),

  Progress: () => plain(make("label", { className: "sgdviz-caption sgdviz-stack" }), ({ share, text }) =>
    [text, make("progress", { value: share })]),

  Picture(app, { key }) {
    const waiting = make("div", { className: "sgdviz-waiting" }, "Drawing…");
    const root = make("div", { className: "sgdviz-figure" }, waiting);
    root.dataset.key = key;
    /** @param {{ kind: string, panel: string, id: string, x: number, y: number, numbers: number[] }} event */
    const report = ({ kind, panel, id, x, y, numbers }) => {
      if (kind === "zoom") app.edit({ key: "zoom", text: [panel, ...numbers].join(","), isGradual: true });
      else app.edit(kind === "bar" ? { key: "bar", text: id } : { key: "click", text: `${x},${y}` });
    };
    /** @type {Player | undefined} */
    let player;
    return {
      root,
      update({ scene, zooms, autoplay }) {
        root.style.setProperty("--sgdviz-autoplay", autoplay ? "1" : "");
        app.whenLoaded(root, "plotly", (Plotly) => {
          waiting.remove();
          player ??= new Player(root, Plotly, /** @type {any} */ (report));
          // A zoom that is still on its way to the link must not be taken back.
          if (root.isConnected) player.show(scene, app.isPending("zoom") ? undefined : zooms);
        });
      },
      remove: () => player?.remove(),
    };
  },

  Group(app, { style }) {
    const inside = new Blocks(app, make("div", { className: `sgdviz-${style}` }));
    return { root: inside.root, update: ({ blocks }) => inside.update(blocks), remove: () => inside.remove() };
  },

  Folder(app, { label, floats }) {
    const inside = new Blocks(app, make("div", { className: "sgdviz-stack" }));
    const button = make("button", { className: "sgdviz-button sgdviz-opens" }, label);
    Object.assign(inside.root, { role: "group", ariaLabel: label });
    const root = floats
      ? make("div", {}, ...floating(button, inside.root))
      : make("details", { className: "sgdviz-folder" }, make("summary", {}, label), inside.root);
    return { root, update: ({ blocks }) => inside.update(blocks) };
  },

  Button(app, first) {
    const button = make(first.address ? "a" : "button", { className: "sgdviz-button" }), mark = helpMark();
    const name = whenChanged((/** @type {string | string[]} */ label) => button.replaceChildren(...inline(app, label)));
    return {
      root: first.help ? make("div", { className: "sgdviz-head" }, button, mark.root) : button,
      update({ label, edit: [key, text], address, is_primary, help }) {
        name(label);
        mark.update([label, help]);
        button.classList.toggle("sgdviz-primary", is_primary);
        if (address) button.setAttribute("href", app.trail.urlOf(address));
        button.onclick = (event) => {
          if (address && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
          event.preventDefault();
          app.edit({ key, text });
        };
      },
    };
  },

  Download(app, { label, file: [name], finish }) {
    const root = make("button", { className: "sgdviz-button" }, label);
    const record = async (/** @type {any} */ Plotly, /** @type {Uint8Array} */ content) => {
      Object.assign(root, { disabled: true, textContent: "Recording…" });
      try {
        const video = await recordVideo(Plotly, content);
        saveFile(video, `sgdviz.${video.type.replace("video/", "")}`);
      } catch {
        app.fail("This browser could not record the video; try a smaller size, or the offline player.");
      }
      Object.assign(root, { disabled: false, textContent: label });
    };
    root.onclick = async () => {
      root.ariaBusy = "true";
      const content = await app.file(name);
      root.ariaBusy = null;
      if (!content) return;
      if (finish === "figure") app.whenLoaded(root, "plotly", (Plotly) => saveImage(Plotly, content));
      else if (finish === "video") app.whenLoaded(root, "plotly", (Plotly) => record(Plotly, content));
      else if (finish === "player") app.whenLoaded(root, "katex", (katex) => saveFile(withEquations(katex, content), name));
      else saveFile(new Blob([content]), name);
    };
    return { root, update() {} };
  },

  Address(app, { code: [name] }) {
    const image = make("img", { alt: "QR code of this link" });
    const text = make("textarea", { readOnly: true, rows: 3, ariaLabel: "Link" });
    const copy = make("button", { className: "sgdviz-button" }, "Copy the link");
    copy.onclick = () => {
      text.select();
      // The clipboard's own interface needs https, which a laptop on a class's network has not.
      copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C to copy";
    };
    const root = make("div", { className: "sgdviz-address sgdviz-stack" }, image, text, copy);
    let coded = "";
    const drawCode = async () => {
      if (!root.checkVisibility() || coded === text.value) return;
      coded = text.value;
      const content = await app.file(name);
      URL.revokeObjectURL(image.src);
      image.hidden = !content?.length;
      if (content?.length) image.src = URL.createObjectURL(new Blob([content], { type: "image/png" }));
    };
    new ResizeObserver(drawCode).observe(root);
    return {
      root,
      update(block) {
        const url = new URL(block.url, app.host.root).href;
        if (text.value !== url) copy.textContent = "Copy the link";
        text.value = url;
        if (coded) drawCode();
      },
    };
  },
};
