// The rules. A verb that makes no sense at the moment changes nothing.
import { Dice } from "./dice.js";
import { scatterPorts } from "./port.js";
import { GEAR, GOODS, PIRATES, TERMS } from "./tables.js";

/** @import { Part } from "./tables.js" */
/** @typedef {{units: number, paid: number, from: number}} Lot `paid` is for one unit; `from` is a port, or -1. */

const SHOCK_CHANCE = 0.03;
const LOG_LINES = 30;

/** @param {number} wanted @param {number} most */
const upTo = (wanted, most) => Math.max(0, Math.floor(Math.min(wanted, most))) || 0;

export class Game {
  /** @type {"port" | "flight" | "combat" | "over"} */
  mode = "port";
  /** @type {"retired" | "rich" | "bankrupt" | "destroyed" | null} */
  ending = null;
  day = 0;
  credits = TERMS.credits;
  savings = TERMS.savings;
  fuel = TERMS.tank / 2;
  hull = GEAR.plating[0].power;
  tiers = { hold: 0, gun: 0, plating: 0, drive: 0 };
  /** @type {Lot[]} */
  cargo = GOODS.map(() => ({ units: 0, paid: 0, from: -1 }));
  /** Where the ship is, or last was. */
  at = 4;
  /** @type {{to: number, length: number, left: number} | null} */
  flight = null;
  /** @type {{kind: number, hull: number} | null} */
  pirate = null;
  beaten = PIRATES.map(() => 0);
  /** @type {{day: number, text: string}[]} */
  log = [];
  /** Net worth on each day so far. @type {number[]} */
  history = [];

  /** @param {number} seed */
  constructor(seed) {
    this.dice = new Dice(seed);
    this.ports = scatterPorts(this.dice);
    this.note(`Cleared to trade from ${this.port.name}. Buy low, pick a port, sell high.`);
  }

  get port() {
    return this.ports[this.at];
  }

  get load() {
    return this.cargo.reduce((sum, lot) => sum + lot.units, 0);
  }

  /** Cargo counts at what it cost. Gear counts for nothing. */
  get worth() {
    const cargo = this.cargo.reduce((sum, lot) => sum + lot.units * lot.paid, 0);
    return Math.floor(this.credits + this.savings + cargo);
  }

  /** @param {Part} part */
  power(part) {
    return GEAR[part][this.tiers[part]].power;
  }

  /** The next model that the yard sells. @param {Part} part @returns {(typeof GEAR.gun)[0] | undefined} */
  offer(part) {
    return GEAR[part]?.[this.tiers[part] + 1];
  }

  /** @param {number} good */
  buy(good, wanted = Infinity) {
    if (this.mode !== "port" || !GOODS[good]) return;
    let units = upTo(wanted, this.power("hold") - this.load);
    while (this.port.ask(good, units) > this.credits && units) units--;
    const cost = this.port.ask(good, units);
    this.credits -= cost;
    this.port.traded(good, units);
    this.stow(good, units, cost, this.at);
    if (units) this.note(`Bought ${units} ${GOODS[good].name} for ${cost}.`);
  }

  /** @param {number} good */
  sell(good, wanted = Infinity) {
    const units = upTo(wanted, this.cargo[good]?.units);
    if (this.mode !== "port" || !units) return;
    const takings = this.port.bid(good, units);
    this.credits += takings;
    this.cargo[good].units -= units;
    this.port.traded(good, -units);
    this.note(`Sold ${units} ${GOODS[good].name} for ${takings}.`);
    this.judge();
  }

  refuel() {
    if (this.mode === "port") this.fuel += this.purchase(TERMS.tank - this.fuel, this.port.economy.fuel);
  }

  repair() {
    if (this.mode === "port")
      this.hull += this.purchase(this.power("plating") - this.hull, TERMS.repairPrice);
  }

  /** @param {Part} part */
  upgrade(part) {
    const model = this.offer(part);
    if (this.mode !== "port" || !model || !this.purchase(1, model.price)) return;
    this.tiers[part]++;
    if (part === "plating") this.hull = model.power;
    this.note(`Fitted: ${model.name} ${part}.`);
  }

  deposit(amount = Infinity) {
    if (this.mode === "port") this.transfer(upTo(amount, this.credits));
  }

  withdraw(amount = Infinity) {
    if (this.mode === "port") this.transfer(-upTo(amount, this.savings));
  }

  /** @param {number} to */
  travel(to) {
    if (this.mode !== "port" || !this.ports[to] || to === this.at) return;
    const length = this.port.distanceTo(this.ports[to]);
    if (length > this.fuel) return;
    this.fuel -= length;
    this.flight = { to, length, left: length };
    this.mode = "flight";
  }

  layover() {
    for (let day = 0; day < TERMS.layoverDays && this.mode === "port"; day++) this.passDay();
  }

  fire() {
    if (!this.pirate) return;
    this.pirate.hull -= Math.round(this.power("gun") * this.dice.between(0.7, 1.3));
    if (this.pirate.hull > 0) this.takeHit(this.pirate.kind);
    else this.win(this.pirate.kind);
  }

  flee() {
    if (!this.pirate) return;
    if (this.dice.fraction() < TERMS.escapeChance) this.disengage("Slipped away.");
    else this.takeHit(this.pirate.kind);
  }

  /** Pirates take a share of all that is aboard. They cannot reach the bank. */
  surrender() {
    if (!this.pirate) return;
    this.credits -= Math.floor(this.credits * TERMS.toll);
    for (const lot of this.cargo) lot.units -= Math.floor(lot.units * TERMS.toll);
    this.disengage("Paid the pirates' toll.");
  }

  /** The clock's only effect: a day of flight. */
  tick() {
    const { flight } = this;
    if (this.mode !== "flight" || !flight) return;
    this.passDay();
    if (this.ending) return;
    flight.left = Math.max(0, flight.left - this.power("drive"));
    if (!flight.left) this.dock(flight.to);
    else if (this.dice.fraction() < this.ports[flight.to].danger) this.ambush();
  }

  /** @param {number} port */
  dock(port) {
    this.at = port;
    this.flight = null;
    this.mode = "port";
  }

  passDay() {
    this.history.push(this.worth);
    this.day++;
    this.savings *= 1 + TERMS.dailyInterest;
    for (const port of this.ports) port.drift(this.dice);
    if (this.dice.fraction() < SHOCK_CHANCE) this.shortage(this.dice.below(this.ports.length));
    this.withdrawFor(TERMS.wages);
    if (!this.purchase(1, TERMS.wages)) this.end("bankrupt");
    else this.judge();
  }

  /** @param {number} at */
  shortage(at) {
    const [port, good] = [this.ports[at], this.dice.below(GOODS.length)];
    port.prices[good] = port.usual[good] * this.dice.between(1.3, 1.7);
    this.note(`${port.name} is short of ${GOODS[good].name}.`);
  }

  judge() {
    if (this.worth >= TERMS.fortune) this.end("rich");
    else if (this.day >= TERMS.lastDay) this.end("retired");
  }

  /** @param {NonNullable<Game["ending"]>} ending */
  end(ending) {
    this.ending = ending;
    this.mode = "over";
    this.pirate = null;
  }

  ambush() {
    const kind = this.dice.below(PIRATES.filter(({ fromDay }) => fromDay <= this.day).length);
    this.pirate = { kind, hull: PIRATES[kind].hull };
    this.mode = "combat";
    this.note(`A ${PIRATES[kind].name} closes in.`);
  }

  /** @param {number} kind */
  takeHit(kind) {
    this.hull = Math.max(0, this.hull - Math.round(PIRATES[kind].damage * this.dice.between(0.6, 1.4)));
    if (this.hull) return;
    this.credits = 0;
    for (const lot of this.cargo) lot.units = 0;
    this.end("destroyed");
  }

  /** @param {number} kind */
  win(kind) {
    const { name, bounty } = PIRATES[kind];
    this.beaten[kind]++;
    this.credits += bounty;
    this.salvage(this.dice.below(GOODS.length), 1 + this.dice.below(4 * (kind + 1)));
    this.disengage(`Beat the ${name}: a bounty of ${bounty}.`);
    this.judge();
  }

  /** @param {number} good @param {number} units */
  salvage(good, units) {
    this.stow(good, upTo(units, this.power("hold") - this.load), 0, -1);
  }

  /** @param {string} text */
  disengage(text) {
    this.pirate = null;
    this.mode = "flight";
    this.note(text);
  }

  /** @param {number} good @param {number} units @param {number} cost @param {number} from */
  stow(good, units, cost, from) {
    if (!units) return;
    const lot = this.cargo[good];
    lot.paid = (lot.paid * lot.units + cost) / (lot.units + units);
    lot.units += units;
    lot.from = from;
  }

  /** Pays for as many as the credits aboard allow. @param {number} wanted @param {number} price */
  purchase(wanted, price) {
    const units = upTo(wanted, this.credits / price);
    this.credits -= units * price;
    return units;
  }

  /** The crew can draw on the bank from anywhere. @param {number} bill */
  withdrawFor(bill) {
    this.transfer(-upTo(bill - this.credits, this.savings));
  }

  /** @param {number} amount into the bank */
  transfer(amount) {
    this.credits -= amount;
    this.savings += amount;
  }

  /** @param {string} text */
  note(text) {
    this.log = [{ day: this.day, text }, ...this.log.slice(0, LOG_LINES - 1)];
  }
}
