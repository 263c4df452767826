// Chooses the screen from the address, and says whether the board is still there.

import { h, put, reporting, setText } from "./dom.js";
import { editorScreen } from "./editor.js";
import { gameScreen } from "./game.js";
import { gamesScreen } from "./games.js";
import { finishLinking } from "./lichess.js";
import { follow, live, reconnect } from "./live.js";
import { playScreen } from "./play.js";
import { ratingsScreen } from "./ratings.js";
import { settingsScreen } from "./settings.js";

// A screen is made from a signal, which aborts when it is left, and from its pattern's groups.
const SCREENS = [
  [/^#\/games\/(\d+|current)(\/review)?$/, gameScreen, "#/games"],
  [/^#\/games$/, gamesScreen, "#/games"],
  [/^#\/ratings$/, ratingsScreen, "#/ratings"],
  [/^#\/settings$/, settingsScreen, "#/settings"],
  [/^#\/position$/, editorScreen, "#/"],
  [/^/, playScreen, "#/"],
];

const main = document.getElementById("screen");
let visit = null;
let shownFor = null; // whether the screen was made for a simulated board
let failed = false;
let link = ""; // of the online game on the board

function closeDialogs() {
  for (const box of document.querySelectorAll("dialog")) box.close();
}

async function open() {
  if (!live.state) return;
  const first = !visit;
  visit?.abort();
  visit = new AbortController();
  const { signal } = visit;
  [shownFor, failed] = [live.hello.mock, false];
  const [pattern, make, tab] = SCREENS.find(([each]) => each.test(location.hash));
  for (const link of document.querySelectorAll("nav a")) link.setAttribute("aria-current", link.hash === tab && "page");
  closeDialogs();

  function show(screen) {
    if (signal.aborted) return;
    put(main, screen);
    scrollTo(0, 0);
    if (!first) main.focus({ preventScroll: true });
  }
  function fail(text) {
    failed = true;
    show(h("div.column", {}, h("p.card.empty", { role: "alert" }, text)));
  }
  await reporting(async () => show(await make(signal, ...location.hash.match(pattern).slice(1))), fail)();
}

follow((topic) => {
  const wasStale = document.body.classList.contains("is-stale");
  document.body.classList.toggle("is-stale", live.stale);
  document.body.classList.toggle("is-live", !live.stale && Boolean(live.state));
  document.getElementById("stale").hidden = !live.stale;
  if (live.stale || live.state) setText(document.getElementById("link"), live.stale ? "Not connected" : "Live");
  if (topic === "state" && link !== live.state.link) {
    link = live.state.link;
    if (link) closeDialogs(); // the first move has only seconds
  }
  if (topic === "state" && (shownFor !== live.hello.mock || (failed && wasStale))) open();
});
addEventListener("hashchange", open);
finishLinking();
reconnect();
