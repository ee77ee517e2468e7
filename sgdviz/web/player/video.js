// Records playback as a video: a second player, out of sight, is copied to a canvas frame by frame.
import { element } from "./panel.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

// PowerPoint and Keynote play H.264, so it comes first.
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm", "video/mp4"];
const VIDEO_FONT = 'Arial, Helvetica, "Liberation Sans", Arimo, sans-serif';
const FRAME_MS = 1000 / 30, HOLD_SECONDS = 0.6, EDGE = 16, LINE = 18;

/** A player that fills `box`, drawn in the light theme whatever the page's. */
async function hiddenPlayer(Plotly, box, scene, zooms, width, height) {
  box.style.cssText = `position: fixed; top: 0; left: -${width + 100}px; color: black; color-scheme: light;
    font-family: ${VIDEO_FONT}; --sgdviz-scale: 1; --st-text-color: black; --sgdviz-autoplay: initial`;
  box.style.width = `${width}px`;
  const player = new Player(box, Plotly);
  player.root.style.containerType = "normal"; // A narrow video keeps its columns.
  player.stage.style.height = `${height}px`;
  await player.show(scene, zooms);
  return player;
}

/** Copies an element's text to where it stands, a character at a time as it may have wrapped. */
function copyText(context, root, place) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = new Range();
  while (walker.nextNode()) {
    const node = walker.currentNode, { color, fontWeight, fontSize } = getComputedStyle(node.parentElement);
    Object.assign(context, { fillStyle: color, font: `${fontWeight} ${fontSize} ${VIDEO_FONT}` });
    for (const { segment, index } of new Intl.Segmenter().segment(node.data)) {
      range.setStart(node, index);
      range.setEnd(node, index + segment.length);
      const [x, y, , height] = place(range);
      context.fillText(segment, x, y + height / 2);
    }
  }
}

function sheet(width, height) {
  return Object.assign(element("canvas", "", { width, height }).getContext("2d"), { textBaseline: "middle" });
}

/** Calls `draw` with the part of playback that has passed, which rests for a moment at each end. */
async function record(canvas, seconds, draw) {
  const mimeType = VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  draw(0);
  const stream = canvas.captureStream(), chunks = [];
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 8e6 });
  recorder.ondataavailable = ({ data }) => chunks.push(data);
  const stopped = new Promise((resolve) => { recorder.onstop = resolve; });
  recorder.start();
  // A hidden tab draws nothing, so the recording waits for the visitor to come back.
  const follow = () => recorder.state !== "inactive" && recorder[document.hidden ? "pause" : "resume"]();
  document.addEventListener("visibilitychange", follow);
  follow();
  for (let time = -HOLD_SECONDS, then = -Infinity; time < seconds + HOLD_SECONDS;) {
    const now = await new Promise(requestAnimationFrame);
    if (now - then < FRAME_MS - 4) continue;
    time += Math.min(now - then, 200) / 1000;
    then = now;
    draw(Math.max(0, Math.min(time / seconds, 1)));
  }
  document.removeEventListener("visibilitychange", follow);
  recorder.stop();
  await stopped;
  stream.getTracks().forEach((track) => track.stop());
  if (!chunks.some(({ size }) => size)) throw new Error("The recorder gave no frames.");
  return new Blob(chunks, { type: (mimeType ?? "video/webm").split(";")[0] });
}

/** Plays a packed { scene, zooms, size, lines } once, and gives the video. `lines` go underneath. */
export async function recordVideo(Plotly, bytes) {
  const { content, revive, theme } = unpack(bytes, false), { scene, zooms, size, lines } = revive(content);
  const [width, height] = size.map((length) => length + (length % 2)); // H.264 takes even sides only.
  const foot = height - EDGE - LINE * (lines.length + 1);
  const box = document.body.appendChild(element("div", "", { inert: true }));
  const player = await hiddenPlayer(Plotly, box, scene, zooms, width - 2 * EDGE, foot - EDGE);
  try {
    const corner = box.getBoundingClientRect(), { transport } = player;
    const place = (part) => {
      const { left, top, width, height } = part.getBoundingClientRect();
      return [Math.round(left - corner.left + EDGE), Math.round(top - corner.top + EDGE), Math.round(width), Math.round(height)];
    };
    const backdrop = sheet(width, height), film = sheet(width, height);
    Object.assign(backdrop, { fillStyle: theme.paper }).fillRect(0, 0, width, height);
    for (const panel of player.shown) {
      const image = element("img", "", { src: await Plotly.toImage(panel.plot, { format: "png", ...panel.size() }) });
      await image.decode();
      backdrop.drawImage(image, ...place(panel.picture));
      copyText(backdrop, panel.heading, place);
    }
    Object.assign(backdrop, { fillStyle: theme.muted, font: `13px ${VIDEO_FONT}` });
    lines.forEach((line, at) => backdrop.fillText(line, EDGE, foot + LINE * (at + 1.7)));
    const layers = player.shown.map((panel) => [panel.canvas, ...place(panel.picture)]);
    return await record(film.canvas, transport.scene.seconds, (part) => {
      transport.seek(part * transport.last);
      film.drawImage(backdrop.canvas, 0, 0);
      for (const layer of layers) film.drawImage(...layer);
      Object.assign(film, { fillStyle: theme.ink, font: `13px ${VIDEO_FONT}` });
      film.fillText(`${transport.counter.textContent}   ${transport.caption.textContent}`, EDGE, foot + 0.6 * LINE, width - 2 * EDGE);
    });
  } finally {
    player.remove();
    box.remove();
  }
}
