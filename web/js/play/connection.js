// The WebSocket of a game being played. ibgamer/server/viewing.py is its other end.

/** @import { PlayStatus, Point } from "../types.js" */
/** @typedef {{keys: string[], pointer: (Point & {down: boolean}) | null}} Hands */

export class Connection {
  #socket;

  /**
   * @param {string} job
   * @param {{frame: (picture: ImageBitmap) => void, status: (status: PlayStatus) => void, lost: () => void}} on
   */
  constructor(job, on) {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/plays/${job}/live`);
    this.#socket = socket;
    let showing = Promise.resolve();
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") {
        this.send({ shown: "status" });
        return on.status(JSON.parse(data));
      }
      const decoding = createImageBitmap(data).catch(() => null);
      showing = showing.then(async () => {
        const picture = await decoding;
        if (picture && socket.readyState === WebSocket.OPEN) on.frame(picture);
        this.send({ shown: "frame" });
      });
    };
    socket.onclose = on.lost;
  }

  /** @param {{shown: string} | {takeOver: boolean} | {hands: Hands}} message */
  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close() {
    this.#socket.onclose = null;
    this.#socket.onmessage = null;
    this.#socket.close();
  }
}
