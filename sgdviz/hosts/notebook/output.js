// Turns each stored output into a player. Until this script has run, an output shows its still.
import { Player } from "../../web/player/player.js";

/** `unzipped` reads base64 of gzip. Outputs may come before or after this call, in any number. */
export function definePlayer(tag, Plotly, unzipped) {
  if (customElements.get(tag)) return;
  customElements.define(tag, class extends HTMLElement {
    connectedCallback() {
      // A notebook hides the cells that are out of sight, and a hidden player has no size.
      this.observer = new IntersectionObserver((entries) => {
        if (entries.some((entry) => entry.isIntersecting)) this.start();
      });
      this.observer.observe(this);
    }

    async start() {
      this.observer.disconnect();
      const bytes = new Uint8Array(await unzipped(this.dataset.scene).arrayBuffer());
      if (!this.isConnected || this.player) return;
      this.player = new Player(this, Plotly);
      this.firstElementChild.style.display = "none";
      this.player.show(bytes, JSON.parse(this.dataset.zooms));
    }

    disconnectedCallback() {
      this.observer.disconnect();
      this.player?.remove();
      this.player = null;
      this.firstElementChild.style.display = "";
    }
  });
}
