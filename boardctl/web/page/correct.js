// Correcting a stored game. Every change is one request, and can be undone.

import { call, job } from "./api.js";
import { Board } from "./board.js";
import { ends, piecesOf, seenBy } from "./chess.js";
import { button, dialog, field, h, setText } from "./dom.js";

/** The moves that lead to the end of a variation, from the game's first. */
function fromTheStart(lines, number, plies = lines[number].moves.length) {
  const { parent, ply, moves } = lines[number];
  return [...(number ? fromTheStart(lines, parent, ply) : []), ...moves.slice(0, plies)];
}

export class Corrections {
  #game;
  #shown;
  #signal;

  /** `shown(ply, known)` shows the game again after a change. `known`: the moves up to there are vouched for. */
  constructor(game, shown, signal) {
    [this.#game, this.#shown, this.#signal] = [game, shown, signal];
  }

  async #send(edit) {
    const { id, revision } = this.#game;
    await call("POST", `/api/games/${id}/edits`, { ...edit, revision });
  }

  async #make(edit, ply) {
    await this.#send(edit);
    await this.#shown(ply, ["replace", "remove", "start"].includes(edit.kind));
  }

  /** What can be changed after `ply` moves of line `number`. */
  here(ply, number, near) {
    const { lines, link } = this.#game;
    if (link) return [];
    if (number) {
      const line = fromTheStart(lines, number);
      return [button("Make this the game", () => this.#make({ kind: "variation", line }, line.length))];
    }
    const { labels, fens, sans } = lines[0];
    return [
      ply > 0 && button("Replace", () => this.#ask("replace", ply - 1, `Instead of ${labels[ply - 1]}`, fens, near)),
      button("Insert", () => this.#ask("insert", ply, ply ? `After ${labels[ply - 1]}` : "First move", fens, near)),
      ply > 0 && button("Remove", () => this.#make({ kind: "remove", ply: ply - 1 }, ply - 1)),
      ply > 0 && ply < sans.length && button("End here", () => this.#make({ kind: "end", ply }, ply)),
    ].filter(Boolean);
  }

  /** One tap settles a guess. */
  guess(ply) {
    const { guesses, sans } = this.#game.lines[0];
    if (!guesses[ply - 1] || this.#game.link) return [];
    const pick = (label, moves) => button(label, () => this.#make({ kind: "replace", ply: ply - 1, moves }, ply));
    return [...guesses[ply - 1].map((san) => pick(`It was ${san}`, san)), pick(`${sans[ply - 1]} is right`, sans[ply - 1])];
  }

  /** The later moves that a change has broken, and what can be done about them. */
  loose(near, known) {
    const { loose, sans, fens, has_trace } = this.#game;
    if (!loose.length) return known !== undefined && has_trace && this.#otherReading(known);
    const [ply, more] = [sans.length, loose.length > 1 ? `, with ${loose.length - 1} more after it` : ""];
    const offer = h("div");
    const card = h(
      "section.card.loose",
      { "aria-label": "Moves that no longer fit" },
      h("p", {}, h("strong", {}, loose[0]), ` no longer fits${more}.`),
      offer,
      h(
        "div.buttons",
        {},
        button("Replace it", () => this.#ask("replace", ply, `Instead of ${loose[0]}`, fens, near)),
        button("Insert before it", () => this.#ask("insert", ply, `Before ${loose[0]}`, fens, near)),
        button("Remove it", () => this.#make({ kind: "remove", ply }, ply)),
        button("Drop the rest", () => this.#make({ kind: "end", ply }, ply)),
      ),
    );
    if (has_trace) this.#readAgain(offer, known ?? ply);
    return card;
  }

  /** One wrong move often brings others that are legal too. It shows only if the switches now give any. */
  #otherReading(known) {
    const card = h("section.card.loose", { hidden: true });
    this.#readAgain(card, known).then((found) => (card.hidden = !found));
    return card;
  }

  async #readAgain(place, known) {
    const note = h("p.note", { role: "status" }, "Reading the switches again…");
    place.append(note);
    const path = `/api/games/${this.#game.id}/reading?known=${known}`;
    const found = await job("GET", path, undefined, () => {}, this.#signal).catch(() => null);
    if (!found?.labels.length) return setText(note, "The switches give no other way on from here.");
    setText(note, `Read again, the switches give: ${found.labels.join(" ")}`);
    const use = () => this.#make({ kind: "line", line: found.line }, found.from + 1);
    place.append(h("div.buttons", {}, button("Use this reading", use, "primary")));
    return true;
  }

  /** A move is tapped on a board, or typed. */
  #ask(kind, ply, title, fens, near) {
    const board = new Board("Position before the move");
    const pieces = piecesOf(fens[ply]);
    const typed = h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", required: true });
    const white = fens[ply].includes(" w ");
    const isOwn = (square) => pieces[square] && (pieces[square] < "a") === white;
    let from = null;
    const show = (move) =>
      board.show({ pieces, order: seenBy(near), marks: { last: move ? ends(move) : [from] }, arrows: { better: move } });
    function tap(event) {
      const square = event.target.closest("[data-square]")?.dataset.square;
      if (!square || (event.key && ![" ", "Enter"].includes(event.key))) return;
      event.preventDefault();
      const castles = /k/i.test(pieces[from] ?? "") && /r/i.test(pieces[square] ?? "");
      if (!from || (isOwn(square) && !castles)) {
        from = isOwn(square) ? square : null;
        return show();
      }
      const promotes = /p/i.test(pieces[from]) && /[18]/.test(square);
      typed.value = `${from}${square}${promotes ? "q" : ""}`;
      show(typed.value);
      from = null;
    }
    board.grid.addEventListener("click", tap);
    board.grid.addEventListener("keydown", tap);
    show();
    const note = "Tap the piece and its square, or type one move or several, such as Nf3 Nc6.";
    const body = h("div.asking", {}, board.element, field(`${white ? "White" : "Black"} played`, typed, note));
    const accept = () => this.#send({ kind, ply, moves: typed.value });
    return dialog(title, body, { yes: "Save", accept }).then((done) => done && this.#shown(ply + typed.value.trim().split(/\s+/).filter((word) => /[a-z-]/i.test(word)).length, true));
  }

  #details() {
    const names = ["Date", "Event", "Site", "Round"].filter((name) => name !== "Site" || !this.#game.link);
    const inputs = names.map((name) => h("input", { value: this.#game[name.toLowerCase()], maxlength: 255 }));
    const fields = names.map((name, at) => field(name, inputs[at], name === "Date" && "Such as 2026.03.14"));
    const values = () => Object.fromEntries(names.map((name, at) => [name.toLowerCase(), inputs[at].value]));
    const accept = () => this.#send({ kind: "tags", ...values() });
    return dialog("Date and place", fields, { yes: "Save", accept }).then((done) => done && this.#shown());
  }

  /** What can be changed about the whole game. */
  whole() {
    const { imported, link, not_rated, odd_start, undoable } = this.#game;
    const rate = () => this.#make({ kind: "rated", rated: not_rated });
    return [
      button("Date and place", () => this.#details()),
      odd_start && button("It had the usual start", () => this.#make({ kind: "start" }, 0)),
      !imported && !link && button(not_rated ? "Rate it again" : "Do not rate", rate),
      undoable && button("Undo last change", () => this.#make({ kind: "undo" })),
    ];
  }
}

/** Takes the place of a game that has been deleted. */
export function deletedScreen(game, name, back) {
  const undo = () => call("POST", `/api/games/${game.id}/edits`, { kind: "undo" }).then(back);
  const text = h("p", { role: "status" }, `${name} is deleted. You can undo that for an hour.`);
  const ways = h("div.buttons", {}, button("Undo", undo), h("a.button", { href: "#/games" }, "All games"));
  return h("div.column", {}, h("section.card.loose", {}, text, ways));
}
