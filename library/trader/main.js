import { launch } from "./launch.js";
import { Chart } from "./view/chart.js";
import { Panel } from "./view/panel.js";

const game = launch();
const chart = new Chart(/** @type {HTMLCanvasElement} */ (document.getElementById("chart")), game);
const panel = new Panel(game);

/** @param {number} time */
function frame(time) {
  requestAnimationFrame(frame);
  chart.draw(time);
  panel.update();
}

requestAnimationFrame(frame);
