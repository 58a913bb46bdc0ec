import { heaviestCrate } from "./cargo";

Object.assign(window, { banner: "🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀🚀 ééé", level: (name: string) => import(name) });

const unloadShip = () => {
  document.title = String(heaviestCrate([]));
};
setTimeout(unloadShip, 50);
