// Looking back with the class: one replay or two, and the exports. It shows nothing private, so it can be projected.
import { button, menu } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { differences, whatIf } from "../debrief/differences.js";
import { replayDetails, replayPane, replayStage, transport } from "../debrief/pane.js";
import { Replay } from "../debrief/replay.js";
import { questions, title } from "../widgets.js";
import { exportsCard } from "./exports.js";
import { hideButton, keptOffButton } from "./omitted_lines.js";
import { viewpointsButton } from "./viewpoints.js";
import { feelingButton, isVaried, whatIfControls } from "./what_if.js";

/**
 * @import { Wanted } from "../debrief/replay.js"
 * @import { Line, Room } from "../messages.js"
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
 * The first replay is always as it was played, and one with changes goes beside it.
 * @param {Wanted} wanted
 * @param {number} [from] Seconds. Otherwise they stay where they are.
 */
function vary(wanted, from) {
  const [first, second] = replays;
  const { room, viewpoint } = wanted;
  const time = Math.max(from ?? (first.wanted?.room === room ? first.time : 0), 0);
  if (first.wanted?.room !== room || first.wanted.viewpoint !== viewpoint) first.load({ room, viewpoint }, time);
  else {
    first.play(false);
    first.seek(time);
  }
  if (isVaried(wanted)) second.load(wanted, time);
  else second.close();
  scrollTo(0, 0);
}

/**
 * @param {Director} director
 * @param {Wanted} wanted
 * @returns {(line: Line) => ReturnType<typeof h>[]}
 */
function lineTools(director, wanted) {
  return (line) => [feelingButton(director, wanted, vary, line), hideButton(director, line)];
}

/**
 * @param {Director} director
 * @param {Wanted} wanted
 * @param {(wanted: Wanted) => void} show
 */
function sideMenu({ lesson }, wanted, show) {
  /** @type {[string, string][]} */
  const sides = lesson.scenario.roles.map(({ role, name }) => [role, `From ${name}'s side`]);
  return menu(
    wanted.viewpoint ?? "",
    [["", "From the audience"], ...sides],
    (role) => show({ ...wanted, viewpoint: role || undefined }),
    { key: "side", "aria-label": "Seen from" },
  );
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
  const name = played.find(({ id }) => id === wanted.room)?.name ?? "";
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
      sideMenu(director, wanted, (other) => replay.load(other, replay.time)),
      whatIfControls(director, wanted, vary),
    ),
    replayPane(replay, name, lineTools(director, wanted)),
  );
}

/**
 * The scene as played and with changes, on one clock.
 * @param {Director} director
 * @param {Wanted} wanted The second replay's.
 */
function sideBySide(director, wanted) {
  const [first, second] = replays;
  const name = director.lesson.rooms.find(({ id }) => id === wanted.room)?.name;
  const captions = [`${name}, as played`, `${name}, with the change`];
  second.keepInStep(first);
  const stages = replays.map((replay, index) =>
    h("figure", { key: index }, h("figcaption", {}, captions[index]), replayStage(replay, captions[index])),
  );
  const details = replays.map(
    ({ debrief }, index) =>
      debrief &&
      h(
        "section.card",
        { key: index, "aria-label": index ? "Second replay" : "Replay" },
        h("h2", { key: "heading" }, captions[index]),
        replayDetails(first, debrief, lineTools(director, wanted)),
      ),
  );
  const both = h(
    "section.card.both",
    { key: "both", "aria-label": "Both replays" },
    h("h2", { tabindex: -1, "data-focus": "" }, (second.debrief && whatIf(second.debrief)) || "What if…"),
    h("div.stages", { key: "stages" }, stages),
    first.debrief && transport(first, first.debrief),
    second.debrief && differences(second.debrief, (time) => first.seek(time)),
    h("div.row", { key: "choices" }, sideMenu(director, wanted, vary), whatIfControls(director, wanted, vary)),
  );
  return [both, ...details];
}

/**
 * @param {Room[]} played
 * @param {number} room The first replay's.
 */
function comparisons(played, room) {
  const [first, second] = replays;
  if (isVaried(second.wanted)) return [button("Show one", () => second.close())];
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
    button("Same words, other relationships", () => vary({ ...first.wanted, room, everyone: "friend" })),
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
  const panes =
    second.wanted && isVaried(second.wanted)
      ? sideBySide(director, second.wanted)
      : replays.map((replay, index) => pane(director, played, replay, index));
  return [
    h(
      "div.row",
      { key: "heading" },
      title("Debrief"),
      h("p.soft.gap", {}, lesson.scenario.title),
      first.wanted && keptOffButton(director),
      viewpointsButton(director),
      first.wanted && comparisons(played, first.wanted.room),
    ),
    h(
      "div.debrief",
      { key: "debrief", class: second.wanted && "double" },
      played.length ? panes : empty,
      h("div.beside", { key: "beside" }, questions(lesson.scenario), exportsCard(director, replays)),
    ),
  ];
}
