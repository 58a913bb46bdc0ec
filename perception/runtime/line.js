// A socket straight to Python, for calls that come too often to go through DevTools.
import { listen, scope } from "./native.js";

const RealSocket = scope.WebSocket;
const { send } = RealSocket.prototype;

/**
 * @param {string} url @param {(request: string) => Promise<string>} answer
 * @returns {Promise<boolean>} whether it opened
 */
export function openLine(url, answer) {
  return new Promise((resolve) => {
    const socket = new RealSocket(url);
    listen(socket, ["open", "close"], ({ type }) => resolve(type === "open"));
    listen(socket, ["message"], async ({ data }) => send.call(socket, await answer(data)));
  });
}
