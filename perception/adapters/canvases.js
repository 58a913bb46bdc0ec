/**
 * The canvas that covers most of the page. The first one is often a small statistics panel.
 * @param {(canvas: HTMLCanvasElement) => boolean} [preferred] among layers of one size
 * @returns {HTMLCanvasElement | null}
 */
export function largestCanvas(preferred) {
  let largest = null;
  let largestArea = 0;
  for (const canvas of document.getElementsByTagName("canvas")) {
    const { width, height } = canvas.getBoundingClientRect();
    const area = width * height;
    if (
      area > largestArea ||
      (largest && area === largestArea && preferred?.(canvas) && !preferred(largest))
    ) {
      largest = canvas;
      largestArea = area;
    }
  }
  return largest;
}
