// Files to train from: the list, adding one, and starting one on the board.

import { call, get, job } from "./api.js";
import { button, choice, counted, dialog, field, h, put, redraw, reporting, select, sentence } from "./dom.js";
import { followGames, live } from "./live.js";
import { takeTheBoard } from "./newgame.js";
import { ENCODINGS } from "./upload.js";

const NONE = "No sets yet. Add a repertoire, a Lichess study, a file of tactics, or Lichess's puzzle CSV.";
const TRAINER = "who trains";

export async function setsScreen(signal) {
  const list = h("div.stack");
  const outcome = h("section.card.stack", { role: "status", hidden: true });
  const onchange = () => {
    const [file] = files.files;
    files.value = "";
    return file && add(file);
  };
  const files = h("input", { type: "file", hidden: true, "aria-label": "File for a set", onchange });
  let mostBytes;

  async function show() {
    const { sets, most_bytes } = await get("/api/sets", signal);
    mostBytes = most_bytes;
    redraw(list, sets, () => (sets.length ? sets.map(card) : h("p.card.empty", {}, NONE)));
  }

  function card(set) {
    const about = [counted(set.lines, "line"), ...set.players].join(" · ");
    const actions = h("div.actions", {}, button("Train", () => train(set), "primary"), button("Remove", () => remove(set)));
    return h("section.card.stack.set", { "aria-label": set.name }, h("h2", {}, set.name), h("p.note", {}, about), actions);
  }

  async function remove({ name }) {
    const accept = () => call("DELETE", `/api/sets?${new URLSearchParams({ name })}`);
    const words = h("p", {}, `${name} is removed, with what its players had learnt.`);
    if (await dialog("Remove this set?", words, { yes: "Remove", grave: true, accept })) await show();
  }

  async function add(file) {
    const puzzles = /\.csv$/i.test(file.name);
    const name = h("input", { maxlength: 60, placeholder: "From the file" });
    const count = h("input", { type: "number", min: 1, max: 2000, value: 100, required: true });
    const rating = h("input", { placeholder: "Any, or such as 1200-1600" });
    const themes = h("input", { placeholder: "Any, or such as fork", autocapitalize: "none" });
    const encoding = select(ENCODINGS, "");
    const more = puzzles ? [field("How many puzzles", count), field("Rating", rating), field("Themes", themes)] : [field("Encoding", encoding)];
    if (!(await dialog("Add a set", [field("Name", name, "A set of the same name is replaced."), ...more], { yes: "Add" }))) return;
    const values = Object.entries({ name, count, rating, themes, encoding }).map(([key, input]) => [key, input.value]);
    const query = new URLSearchParams([["file", file.name.slice(-100)], ...values]);
    const say = (text, ...rest) => put(outcome, h("p", {}, h("strong", {}, file.name), `: ${text}`), rest);
    say("reading…", h("progress", { "aria-label": `Reading ${file.name}` }));
    outcome.hidden = false;
    await reporting(async () => {
      const { summary, problems } = await job("POST", `/api/sets?${query}`, puzzles ? await firstRows(file, mostBytes) : file, () => {});
      say(summary, problems.length > 0 && h("ul.problems", {}, problems.map((problem) => h("li", {}, problem))));
    }, say)();
    await show();
  }

  followGames(reporting(show, () => {}), signal);
  await show();
  const heading = h("header.heading", {}, h("h1", {}, "Training"), h("div.buttons", {}, files, button("Add a set", () => files.click())));
  return h("div.column", {}, heading, outcome, list);
}

/** Lichess's whole file is a gigabyte, and its rows are in no order. */
async function firstRows(file, bytes) {
  if (file.size <= bytes) return file;
  const from = bytes - 4096;
  return file.slice(0, from + new Uint8Array(await file.slice(from, bytes).arrayBuffer()).lastIndexOf(10) + 1);
}

async function train(set) {
  const names = [...new Set([...set.players, ...live.state.players])];
  const player = h("input", { value: localStorage.getItem(TRAINER) ?? "", maxlength: 60, list: "trainers", autocomplete: "off" });
  const sides = set.sides.map((side) => [side ?? "", side ? sentence(side) : "As in the file"]);
  const side = choice("You play", sides, sides[0][0]);
  const body = [
    field("Who trains?", player, "What you miss comes back sooner."),
    h("datalist", { id: "trainers" }, names.map((value) => h("option", { value }))),
    ...(sides.length > 1 ? [side] : []),
  ];
  if (!(await dialog(set.name, body, { yes: "Start" }))) return;
  localStorage.setItem(TRAINER, player.value);
  await takeTheBoard("train", { set: set.name, player: player.value, ...(side.value && { color: side.value }) });
}
