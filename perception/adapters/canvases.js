/**
 * The canvas that covers most of the page. The first one is often a small statistics panel.
 * @returns {HTMLCanvasElement | null}
 */
export function largestCanvas() {
  let largest = null;
  let largestArea = 0;
  for (const canvas of document.getElementsByTagName("canvas")) {
    const { width, height } = canvas.getBoundingClientRect();
    if (width * height > largestArea) {
      largest = canvas;
      largestArea = width * height;
    }
  }
  return largest;
}
