// A slider and a box for the exact value. Unlike Streamlit's slider it can move on a log scale
// and report while it is dragged.

const LOG_NOTCHES_PER_DECADE = 20;
const DIALS = new WeakMap();

/** Maps between values and the slider's notches. */
function scaleOf({ low, high, log, whole, zero }) {
  if (log) {
    const notchOf = (value) => LOG_NOTCHES_PER_DECADE * Math.log10(value);
    const min = Math.floor(notchOf(low) + 1e-9) - (zero ? 1 : 0);
    return {
      min, max: Math.ceil(notchOf(high) - 1e-9),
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

class Dial {
  constructor(root) {
    [this.label, this.box, this.slider] = ["label", "[type=text]", "[type=range]"].map((s) => root.querySelector(s));
    this.slider.oninput = () => {
      this.dragging = true;
      this.box.value = this.scale.toValue(this.slider.valueAsNumber);
      // A key fires its change at once, which makes one request of the two.
      setTimeout(() => this.offer());
    };
    this.slider.onchange = () => { this.dragging = false; this.send(); };
    this.slider.onpointerup = this.slider.onpointercancel = () => setTimeout(() => {
      // A drag that ends where it began fires no change, though values were sent on the way.
      if (this.dragging) this.slider.onchange();
    });
    this.box.oninput = () => { this.typing = true; };
    this.box.onchange = () => { this.typing = false; this.send(); };
    this.painted = () => { this.busy = false; this.offer(); };
    addEventListener("sgdviz-painted", this.painted);
  }

  /** While dragging, keep one request in flight: the next goes when the last has been painted. */
  offer() {
    if (this.data.live && this.dragging && !this.busy) this.send();
  }

  send() {
    const held = Boolean(this.dragging);
    if (this.box.value === this.text && (held || !this.held)) return;
    Object.assign(this, { text: this.box.value, held });
    this.sent = Date.now();
    this.busy = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.painted, 700);
    this.report("entry", { text: this.text, sent: this.sent, held });
  }

  update(data, report) {
    Object.assign(this, { data, report });
    this.label.textContent = this.box.ariaLabel = data.label;
    this.slider.ariaLabel = `${data.label} slider`;
    this.label.title = data.help;
    this.box.ariaInvalid = data.refused;
    // An answer to an earlier entry must not pull the thumb back.
    if (this.dragging || this.typing || (data.seen && data.seen < this.sent)) return;
    this.scale = scaleOf(data);
    Object.assign(this.slider, { min: this.scale.min, max: this.scale.max });
    this.slider.value = this.scale.toNotch(data.value);
    this.slider.ariaValueText = this.box.value = this.text = data.text;
  }
}

export default function ({ parentElement, data, setStateValue }) {
  if (!DIALS.has(parentElement)) DIALS.set(parentElement, new Dial(parentElement));
  const dial = DIALS.get(parentElement);
  dial.update(data, setStateValue);
  return () => removeEventListener("sgdviz-painted", dial.painted);
}
