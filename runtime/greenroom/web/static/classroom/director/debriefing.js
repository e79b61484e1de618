// Looking back with the class: one replay or two, and the exports. It shows nothing private, so it can be projected.
import { button, form, menu } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { withArticle } from "../../shared/words.js";
import { replayPane } from "../debrief/pane.js";
import { Replay } from "../debrief/replay.js";
import { closeDialog, openDialog } from "../screen.js";
import { partOf, questions, title } from "../widgets.js";
import { exportsCard } from "./exports.js";
import { hideButton, keptOffButton } from "./omitted_lines.js";

/**
 * @import { Room } from "../messages.js"
 * @import { Director, DirectorConnection } from "../types.js"
 */

/** @type {Replay[]} */
let replays = [];

/** @param {DirectorConnection} connection */
export function followReplays(connection) {
  replays = [new Replay(connection), new Replay(connection)];
}

export function leaveDebrief() {
  for (const replay of replays) replay.close();
}

/**
 * @param {Director} director
 * @param {Replay} replay
 */
function changeOne({ state, lesson }, replay) {
  const { wanted } = replay;
  if (!wanted) return;
  const choice = (
    /** @type {string} */ name,
    /** @type {string} */ label,
    /** @type {string[][]} */ options,
    first = 0,
  ) => {
    const all = options.map(([value, text], index) => h("option", { value, selected: index === first }, text));
    return h("label.field", {}, label, h("select", { name }, all));
  };
  const people = lesson.scenario.roles.map(({ role, name }) => [role, name]);
  const kinds = Object.entries(state.kinds).map(([kind, meaning]) => [kind, `${withArticle(kind)}: ${meaning}`]);
  const apply = (/** @type {Record<string, string>} */ { role, to, kind }) => {
    const others = (wanted.pairs ?? []).filter((pair) => pair.role !== role || pair.to !== to);
    closeDialog();
    replay.load({ ...wanted, pairs: [...others, { role, to, kind }] }, replay.time);
  };
  const body = () => [
    form(
      "form.stack",
      apply,
      choice("role", "What if", people),
      choice("to", "responded to", people, 1),
      choice("kind", "as", kinds),
      h("div.row.end", {}, h("button.primary", {}, "Replay it that way")),
    ),
  ];
  openDialog({ title: "Change one relationship", body });
}

/**
 * @param {Director} director
 * @param {Room[]} played
 * @param {Replay} replay
 * @param {number} index
 */
function pane(director, played, replay, index) {
  const { wanted } = replay;
  if (!wanted) return null;
  const { state, lesson } = director;
  const name = played.find(({ id }) => id === wanted.room)?.name ?? "";
  /** @type {[string, string][]} */
  const kinds = Object.keys(state.kinds).map((kind) => [kind, `Everyone is ${withArticle(kind)}`]);
  const changes = (wanted.pairs ?? []).map((pair) => {
    const [who, whom] = [pair.role, pair.to].map((role) => partOf(lesson.scenario, role)?.name);
    const words = `${who} is ${withArticle(pair.kind)} to ${whom}`;
    const undo = () => replay.load({ ...wanted, pairs: wanted.pairs?.filter((each) => each !== pair) }, replay.time);
    return button(`${words} ×`, undo, { key: words, class: "small", "aria-label": `Undo: ${words}` });
  });
  return h(
    "section.card",
    { key: index, "aria-label": index ? "Second replay" : "Replay" },
    h(
      "div.row",
      { key: "choices" },
      h("h2.unseen", { tabindex: -1 }, name),
      menu(
        String(wanted.room),
        played.map((room) => [String(room.id), room.name]),
        (room) => replay.load({ ...wanted, room: Number(room) }),
        { "aria-label": "Room" },
      ),
      menu(
        wanted.everyone ?? "",
        [["", "Relationships as played"], ...kinds],
        (kind) => replay.load({ ...wanted, everyone: kind || undefined }, replay.time),
        { key: "kinds", "aria-label": "Relationships" },
      ),
      button("What if…", () => changeOne(director, replay)),
      changes,
    ),
    replayPane(replay, name, (line) => hideButton(director, line)),
  );
}

/**
 * @param {Room[]} played
 * @param {number} room The first replay's.
 */
function comparisons(played, room) {
  const [first, second] = replays;
  if (second.wanted) {
    const playing = first.playing || second.playing;
    const both = () => {
      if (!playing) second.seek(first.time);
      for (const replay of replays) replay.play(!playing);
    };
    return [
      button(playing ? "Pause both" : "Play both", both, { class: "primary" }),
      button("Show one", () => second.close()),
    ];
  }
  const other = played.find(({ id }) => id !== room);
  return [
    other && button("Compare two groups", () => second.load({ room: other.id })),
    button("Same words, other relationships", () => second.load({ room, everyone: "friend" }, first.time)),
  ];
}

/** @param {Director} director */
export function debriefing(director) {
  const { lesson } = director;
  const played = lesson.rooms.filter(({ phase }) => phase !== "green_room");
  const [first, second] = replays;
  if (replays.some(({ wanted }) => wanted && !played.some(({ id }) => id === wanted.room))) leaveDebrief();
  if (!first.wanted && played.length) first.load({ room: played[0].id });
  const empty = h("div.placeholder", {}, "Replays appear here once a room has been on stage.");
  return [
    h(
      "div.row",
      { key: "heading" },
      title("Debrief"),
      h("p.soft.gap", {}, lesson.scenario.title),
      first.wanted && keptOffButton(director),
      first.wanted && comparisons(played, first.wanted.room),
    ),
    h(
      "div.debrief",
      { key: "debrief", class: second.wanted && "double" },
      played.length ? replays.map((replay, index) => pane(director, played, replay, index)) : empty,
      h("div.beside", { key: "beside" }, questions(lesson.scenario), exportsCard(director, replays)),
    ),
  ];
}
