// The event and the site that the games to come are given.

import { call, get } from "./api.js";
import { field, h, reporting, toast } from "./dom.js";

export function occasionCard(signal) {
  const inputs = {};
  function input(name, placeholder) {
    async function onchange() {
      inputs[name].value = (await call("PATCH", "/api/event", { [name]: inputs[name].value }))[name];
      toast("Kept for the games to come.");
    }
    inputs[name] = h("input", { placeholder, maxlength: 200, disabled: true, onchange });
    return inputs[name];
  }
  const fields = h("div.pair", {}, field("Event", input("event", "Club night")), field("Site", input("site", "Town")));
  reporting(async () => {
    for (const [name, value] of Object.entries(await get("/api/event", signal))) Object.assign(inputs[name], { value, disabled: false });
  }, () => {})();
  const note = h("p.note", {}, "Each game that begins on the board gets these in its PGN, until you clear them.");
  return h("section.card.stack", { "aria-label": "Games to come" }, h("h2", {}, "Games to come"), fields, note);
}
