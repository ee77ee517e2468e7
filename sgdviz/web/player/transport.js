// The clock and its controls: play, pause, step, scrub and speed.
import { element, frameAt } from "./panel.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const ICONS = {
  Play: "M5 3l9 5-9 5z", Pause: "M4 3h3v10H4zM9 3h3v10H9z",
  "Step back": "M3 3h2v10H3zM13 3L6 8l7 5z", "Step forward": "M11 3h2v10h-2zM3 3l7 5-7 5z",
};
const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function dress(button, name, key) {
  button.ariaLabel = name;
  button.title = `${name} (${key})`;
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  return button;
}

export class Transport {
  /** `paint(step, moving)` draws the scene at a step, which may lie between two frames. */
  constructor(paint) {
    Object.assign(this, { paint, position: Infinity, playing: false, scene: {} });
    const button = (action) => element("button", "", { type: "button", onclick: action });
    this.toggler = dress(button(() => this.toggle()), "Play", "space");
    this.toggler.className = "sgdviz-play";
    this.slider = element("input", "", { type: "range", min: 0, ariaLabel: "Time" });
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    this.counter = element("span", "sgdviz-counter");
    this.caption = element("span", "sgdviz-caption");
    this.speed = element("select", "", { ariaLabel: "Speed", title: "Speed (+ and −)" });
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, speed, speed === 1, speed === 1)));
    this.root = element("div", "sgdviz-transport");
    this.root.append(
      this.toggler, dress(button(() => this.nudge(-1)), "Step back", "←"),
      dress(button(() => this.nudge(1)), "Step forward", "→"), this.slider, this.counter, this.speed, this.caption,
    );
  }

  get last() { return this.scene.clock.length - 1; }

  /** A new scene carries on from the same step, or stays at the end. */
  load(scene) {
    const before = this.scene, atEnd = !before.clock || this.position >= this.last;
    const step = atEnd ? Infinity : before.clock[Math.floor(this.position)];
    this.scene = scene;
    this.root.hidden = !scene.clock;
    this.caption.hidden = !scene.captions.length;
    if (!scene.clock) return this.setPlaying(false);
    this.slider.max = this.last;
    const rewinds = scene.rewinds_on !== (before.rewinds_on ?? "");
    this.position = !rewinds ? frameAt(scene.clock, step) : scene.rewinds_on ? 0 : this.last;
  }

  draw() {
    const { clock, unit, captions } = this.scene;
    if (!clock) return this.paint(Infinity, false);
    const frame = Math.floor(this.position), part = calm() ? 0 : this.position - frame;
    const text = `${unit} ${clock[frame].toLocaleString("en")} of ${clock[this.last].toLocaleString("en")}`;
    this.slider.value = frame;
    this.slider.ariaValueText = this.counter.textContent = text;
    this.caption.textContent = captions[frame] ?? "";
    this.paint(clock[frame] + (part && part * (clock[frame + 1] - clock[frame])), frame < this.last && !calm());
  }

  setPlaying(playing) {
    this.playing = playing;
    dress(this.toggler, playing ? "Pause" : "Play", "space");
    cancelAnimationFrame(this.request);
    this.then = null;
    if (playing) this.request = requestAnimationFrame((now) => this.tick(now));
  }

  tick(now) {
    const seconds = Math.min(now - (this.then ?? now), 100) / 1000;
    this.then = now;
    this.position += (seconds * this.speed.value * this.last) / this.scene.seconds;
    if (this.position >= this.last) return this.seek(this.last);
    this.draw();
    this.request = requestAnimationFrame((next) => this.tick(next));
  }

  toggle() {
    if (this.playing) return this.seek(Math.floor(this.position));
    if (this.position >= this.last) this.position = 0;
    this.setPlaying(true);
  }

  /** Starts by itself, unless the reader has asked for less motion. */
  autoplay() {
    if (this.scene.clock && !this.playing && !calm()) this.toggle();
  }

  seek(position) {
    this.setPlaying(false);
    this.position = Math.max(0, Math.min(position, this.last));
    this.draw();
  }

  nudge(frames) { this.seek(Math.floor(this.position) + frames); }

  shiftSpeed(by) {
    this.speed.selectedIndex = Math.max(0, Math.min(this.speed.selectedIndex + by, SPEEDS.length - 1));
  }

  onKey(event) {
    const actions = {
      " ": () => this.toggle(), k: () => this.toggle(),
      ArrowLeft: () => this.nudge(-1), ArrowRight: () => this.nudge(1),
      Home: () => this.seek(0), End: () => this.seek(this.last),
      "+": () => this.shiftSpeed(1), "=": () => this.shiftSpeed(1), "-": () => this.shiftSpeed(-1),
    };
    const isOwnKey = event.target === this.speed || (event.key === " " && event.target.tagName === "BUTTON");
    if (!this.scene.clock || !actions[event.key] || isOwnKey || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }
}
