// @ts-check
// The controls. Each shows what its block says, unless the visitor has since entered something else.

/**
 * @typedef {import("./app.js").App} App
 * @typedef {import("./connection.js").Block} Block
 * @typedef {{ root: HTMLElement, update: (block: Block) => void, remove?: () => void }} Drawn
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Runs `draw` only when what it is given has changed, which keeps focus and spares the layout.
 * @template Value
 * @param {(value: Value) => void} draw
 */
export function whenChanged(draw) {
  let shown = "";
  return (/** @type {Value} */ value) => {
    const text = JSON.stringify(value);
    if (text !== shown) draw(value);
    shown = text;
  };
}

/**
 * Makes `inside` float over the page when `button` is pressed, on whichever side has more room.
 * @param {HTMLButtonElement} button
 * @param {HTMLElement} inside
 */
export function floating(button, inside) {
  inside.popover = "auto";
  inside.classList.add("sgdviz-floating");
  button.popoverTargetElement = inside;
  inside.addEventListener("beforetoggle", () => {
    const { top, bottom, left, right } = button.getBoundingClientRect(), { style } = inside;
    style.inset = "auto";
    if (top > innerHeight - bottom) style.bottom = `${innerHeight - top + 4}px`;
    else style.top = `${bottom + 4}px`;
    if (left > innerWidth / 2) style.right = `${innerWidth - right}px`;
    else style.left = `${left}px`;
    style.maxHeight = `${Math.max(top, innerHeight - bottom) - 12}px`;
  });
  return [button, inside];
}

/** A small "?" that opens a help text. A tooltip alone would be out of reach of keys and fingers. */
export function helpMark() {
  const button = make("button", {}, "?"), note = make("span", { role: "note" });
  const root = make("span", { className: "sgdviz-help" }, ...floating(button, note));
  return {
    root,
    update: whenChanged((/** @type {string[]} */ [label, help]) => {
      root.hidden = !help;
      button.ariaLabel = `About ${label}`;
      note.textContent = button.title = help;
    }),
  };
}

let controlCount = 0;

/**
 * The label, help and refusal round an input. `show` puts a block's value into the input.
 * @param {App} app
 * @param {string} style
 * @param {HTMLElement} input
 * @param {(block: Block) => void} show
 * @param {HTMLElement[]} more
 * @returns {Drawn}
 */
function labelled(app, style, input, show, ...more) {
  input.id = `sgdviz-control-${controlCount++}`;
  const label = make("label", { htmlFor: input.id }), help = helpMark();
  const idle = make("small");
  const head = make("div", { className: "sgdviz-head" }, label, help.root);
  const problem = make("p", { className: "sgdviz-problem", role: "alert", hidden: true });
  const root = make("div", { className: `sgdviz-control sgdviz-${style}` }, head, input, ...more, idle, problem);
  let before = "";
  return {
    root,
    update(block) {
      root.dataset.key = block.key;
      help.update([block.label, block.help]);
      if (idle.textContent !== block.why_idle) idle.textContent = block.why_idle;
      if (label.textContent !== block.label) label.textContent = input.ariaLabel = block.label;
      if (block.text !== before) app.refusals.delete(block.key); // Something else has set it since.
      before = block.text;
      const refusal = app.refusals.get(block.key) ?? "";
      if (problem.textContent !== refusal) problem.textContent = refusal;
      problem.hidden = !refusal;
      input.ariaInvalid = String(Boolean(refusal));
      if (refusal) root.closest("details")?.toggleAttribute("open", true);
      // What was refused stays in its box, to be mended.
      const keepsEntry = refusal && input instanceof HTMLInputElement && input.type === "text";
      if (!app.isPending(block.key) && !root.dataset.touched && !keepsEntry) show(block);
    },
  };
}

/**
 * A text box that reports on Enter, or when it loses the focus.
 * @template {HTMLElement} Box
 * @param {Box} box
 * @param {() => void} report
 */
function typed(box, report) {
  const touch = (/** @type {string} */ mark) => {
    if (box.parentElement) box.parentElement.dataset.touched = mark;
  };
  box.setAttribute("autocomplete", "off");
  box.spellcheck = false;
  box.oninput = () => touch("1");
  box.onblur = () => touch("");
  box.onchange = () => { touch(""); report(); };
  return box;
}

const LOG_NOTCHES_PER_DECADE = 20;

/**
 * Maps between values and a slider's notches.
 * @param {Block} block
 * @returns {{ min: number, max: number, toNotch: (value: number) => number, toValue: (notch: number) => number }}
 */
function notchesOf({ low, high, log, whole, zero }) {
  if (log) {
    const notchOf = (/** @type {number} */ value) => LOG_NOTCHES_PER_DECADE * Math.log10(value);
    const min = Math.floor(notchOf(low) + 1e-9) - (zero ? 1 : 0);
    return {
      min, max: Math.floor(notchOf(high) + 1e-9),
      toNotch: (value) => (value > 0 ? notchOf(value) : min),
      toValue: (notch) => {
        const value = Number((10 ** (notch / LOG_NOTCHES_PER_DECADE)).toPrecision(2));
        return zero && notch === min ? 0 : whole ? Math.round(value) : value;
      },
    };
  }
  const decade = 10 ** Math.floor(Math.log10((high - low) / 50));
  const stride = Math.max((high - low) / decade > 250 ? 5 * decade : decade, whole ? 1 : 0);
  return {
    min: Math.ceil(low / stride - 1e-9), max: Math.floor(high / stride + 1e-9),
    toNotch: (value) => value / stride,
    toValue: (notch) => Number((notch * stride).toPrecision(10)),
  };
}

/** @type {Record<string, (app: App, first: Block) => Drawn>} */
export const CONTROLS = {
  Box(app, { key, blank }) {
    const box = typed(make("input", { type: "text", placeholder: blank }), () => app.edit({ key, text: box.value }));
    return labelled(app, "box", box, (block) => { box.value = block.text; });
  },

  Toggle(app, { key }) {
    const toggle = make("input", { type: "checkbox", role: "switch" });
    toggle.onchange = () => app.edit({ key, text: toggle.checked ? "1" : "0" });
    return labelled(app, "toggle", toggle, (block) => { toggle.checked = block.text === "1"; });
  },

  Slider(app, first) {
    const { key, live } = first, slider = make("input", { type: "range" });
    const box = typed(make("input", { type: "text" }), () => app.edit({ key, text: box.value }));
    let notches = notchesOf(first), isHeld = false, hasMoved = false;
    const drawn = labelled(app, "slider", box, (block) => {
      // The scale stays as it is while the thumb is still where the visitor left it.
      const isAtEnd = slider.value === slider.max;
      if (isAtEnd || String(notches.toValue(slider.valueAsNumber)) !== block.text || !slider.max) {
        notches = notchesOf(block);
        Object.assign(slider, { min: notches.min, max: notches.max });
        slider.valueAsNumber = notches.toNotch(Number(block.text));
      }
      slider.ariaLabel = `${block.label} slider`;
      slider.ariaValueText = box.value = block.text;
    }, slider);
    const report = () => app.edit({ key, text: box.value, isGradual: true, isHeld });
    slider.onpointerdown = ({ button }) => {
      if (button !== 0) return; // The release of another button may never be reported.
      box.blur(); // Otherwise it would come later, and take the mark away.
      isHeld = true;
      hasMoved = false;
      drawn.root.dataset.touched = "1";
    };
    slider.oninput = () => {
      hasMoved = true;
      box.value = String(notches.toValue(slider.valueAsNumber));
      if (live || !isHeld) report();
    };
    slider.onpointerup = slider.onpointercancel = () => {
      isHeld = false;
      drawn.root.dataset.touched = "";
      if (hasMoved) report();
      hasMoved = false;
    };
    return drawn;
  },

  Menu(app, first) {
    if (first.is_open) return optionList(app, first, "radio");
    const menu = make("select");
    menu.onchange = () => app.edit({ key: first.key, text: menu.value });
    const fill = whenChanged((/** @type {string[][]} */ options) => {
      menu.replaceChildren();
      for (const [text, label] of options) {
        const heading = first.groups?.[text], last = menu.lastElementChild;
        const isBegun = last instanceof HTMLOptGroupElement && last.label === heading;
        const group = isBegun ? last : heading && menu.appendChild(make("optgroup", { label: heading }));
        (group || menu).append(new Option(label, text));
      }
    });
    return labelled(app, "menu", menu, (block) => { fill(block.options); menu.value = block.text; });
  },

  Picks: (app, first) => optionList(app, first, "checkbox"),

  Upload(app, { key, is_pasted, text }) {
    if (is_pasted) {
      const area = typed(make("textarea", { rows: 2 }), () => {
        if (area.value.trim()) app.upload(key, text, new Blob([area.value]));
      });
      return labelled(app, "box", area, () => {});
    }
    const picker = make("input", { type: "file" }), held = make("p", { className: "sgdviz-caption" });
    picker.onchange = async () => {
      const file = picker.files?.[0];
      if (file) await app.upload(key, file.name, file);
      picker.value = ""; // So that the same file can be picked again once it is mended.
    };
    return labelled(app, "upload", picker, (block) => { held.textContent = block.text; }, held);
  },
};

/**
 * Radio buttons, or boxes to tick behind a line that lists the ticked ones.
 * @param {App} app
 * @param {Block} first
 * @param {"radio" | "checkbox"} type
 */
function optionList(app, { key }, type) {
  const list = make("div", { className: "sgdviz-options" }), summary = make("summary");
  const holder = type === "radio" ? list : make("details", {}, summary, list);
  holder.ontoggle = () => list.scrollIntoView({ block: "nearest" });
  holder.role = type === "radio" ? "radiogroup" : null;
  const fill = whenChanged((/** @type {string[][]} */ options) => {
    list.replaceChildren(...options.map(([value, label]) => {
      const input = make("input", { type, value, name: key });
      const sign = () => (type === "radio" ? "" : input.checked ? "+" : "-");
      input.onchange = () => app.edit({ key, text: sign() + value });
      return make("label", {}, input, label);
    }));
  });
  return labelled(app, type, holder, (block) => {
    const chosen = block.chosen ?? [block.text];
    fill(block.options);
    for (const input of list.querySelectorAll("input")) input.checked = chosen.includes(input.value);
    summary.textContent = [...list.querySelectorAll("label:has(:checked)")].map((each) => each.textContent).join(", ") || block.text;
  });
}
