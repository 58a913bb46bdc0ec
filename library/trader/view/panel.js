// The gauges, tables and buttons around the chart.
import { PARTS } from "../rules/snapshot.js";
import { GEAR, GOODS, TERMS } from "../rules/tables.js";

/** @import { Game } from "../rules/game.js" */

const ENDINGS = {
  retired: "Time to retire",
  rich: "A millionaire",
  bankrupt: "The crew walked out",
  destroyed: "Lost with all cargo",
};
const FORMAT = new Intl.NumberFormat("en");

/** @param {number} amount */
const money = (amount) => FORMAT.format(Math.floor(amount));

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Element} element @param {unknown} value */
function write(element, value) {
  if (element.textContent !== String(value)) element.textContent = String(value);
}

/** @param {Element} parent @param {string} verb @param {string | number} target */
function addButton(parent, verb, target, label = "") {
  const button = parent.appendChild(document.createElement("button"));
  Object.assign(button.dataset, { verb, target: JSON.stringify(target) });
  button.textContent = label;
  return button;
}

/** @param {string} table @param {number} count */
function addRow(table, count) {
  const row = /** @type {HTMLTableSectionElement} */ (byId(table)).insertRow();
  return Array.from({ length: count }, () => row.insertCell());
}

export class Panel {
  #shown = "";

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.market = GOODS.map(({ name }, good) => {
      const [label, ask, best, aboard, trade] = addRow("market", 5);
      write(label, name);
      addButton(trade, "buy", good, "Buy");
      return { ask, best, aboard, sell: addButton(trade, "sell", good, "Sell") };
    });
    this.yard = PARTS.map((part) => {
      const [label, fitted, offer] = addRow("yard", 3);
      write(label, part);
      return { part, fitted, button: addButton(offer, "upgrade", part) };
    });
    this.routes = game.ports.map((_, port) => addButton(byId("routes"), "travel", port));
    this.lines = [0, 1, 2].map(() => byId("log").appendChild(document.createElement("li")));
    addEventListener("click", ({ target }) => {
      const { verb, target: json } = /** @type {HTMLElement} */ (target).dataset;
      if (verb) /** @type {any} */ (game)[verb](json && JSON.parse(json));
    });
  }

  update() {
    const { game } = this;
    const now = [game.day, game.mode, game.credits, game.savings, game.hull, game.fuel].join();
    if (now === this.#shown) return;
    this.#shown = now;
    this.#showGauges();
    this.#showMarket();
    this.#showServices();
    for (const [index, { day, text }] of game.log.slice(0, this.lines.length).entries()) {
      write(this.lines[index], `Day ${day} · ${text}`);
    }
    byId("port").toggleAttribute("disabled", game.mode !== "port");
    byId("fight").hidden = game.mode !== "combat";
    byId("end").hidden = !game.ending;
    if (!game.ending) return;
    write(byId("ending"), ENDINGS[game.ending]);
    write(byId("verdict"), `${money(game.worth)} credits after ${money(game.day)} days.`);
  }

  #showGauges() {
    const { game } = this;
    const gauges = {
      day: [game.day, TERMS.lastDay],
      fuel: [game.fuel, TERMS.tank],
      hull: [game.hull, game.power("plating")],
      hold: [game.load, game.power("hold")],
    };
    for (const [id, [value, most]] of Object.entries(gauges)) {
      write(byId(id), `${value} / ${most}`);
      byId(`${id}-bar`).setAttribute("value", String(value / most));
    }
    for (const id of /** @type {const} */ (["worth", "credits", "savings"])) write(byId(id), money(game[id]));
  }

  #showMarket() {
    const { port, ports, cargo, flight } = this.game;
    write(byId("place"), flight ? `To ${ports[flight.to].name}` : port.name);
    write(
      byId("economy"),
      flight ? `prices at ${port.name}` : `${port.economy.name}, fuel at ${port.economy.fuel}`,
    );
    const inRange = ports.filter((other) => port.distanceTo(other) <= TERMS.tank);
    for (const [good, { ask, best, aboard, sell }] of this.market.entries()) {
      const buyer = inRange.reduce((one, other) => (other.bid(good) > one.bid(good) ? other : one));
      write(ask, port.ask(good));
      write(best, `${buyer.name} ${buyer.bid(good)}`);
      best.className = buyer.bid(good) > 1.2 * port.ask(good) ? "gain" : "";
      write(aboard, cargo[good].units || "");
      sell.disabled = !cargo[good].units;
      sell.title = `At ${port.bid(good)} each`;
    }
  }

  #showServices() {
    const { game } = this;
    for (const [index, port] of game.ports.entries()) {
      const distance = game.port.distanceTo(port);
      write(this.routes[index], distance ? `${port.name} ${distance} ly` : port.name);
      this.routes[index].disabled = !distance || distance > game.fuel;
    }
    for (const { part, fitted, button } of this.yard) {
      const next = game.offer(part);
      write(fitted, `${GEAR[part][game.tiers[part]].name} (${game.power(part)})`);
      write(button, next ? `${next.name} ${money(next.price)}` : "The best there is");
      button.disabled = !next || next.price > game.credits;
    }
  }
}
