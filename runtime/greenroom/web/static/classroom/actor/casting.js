// Choosing a role, and reading about it.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { count, face, paragraphs, partOf, questions, story, title } from "../widgets.js";

/** @import { Actor, ActorState } from "../types.js" */

/** @param {ActorState} state */
function tooLate({ scenario }) {
  const advice = "The director has called Cut. If anything in the scene has stayed with you, ask for help.";
  return [
    h("div.intro", {}, h("p.eyebrow", {}, scenario.title), title("The scene is over"), h("p.soft", {}, advice)),
    questions(scenario),
  ];
}

/** @param {Actor} actor */
export function choosing({ state, connection }) {
  const { scenario, palettes, rooms } = state;
  if (rooms.every(({ phase }) => phase === "debrief")) return tooLate(state);
  const groups = rooms.map((room) => {
    const isOver = room.phase === "debrief";
    const offered = room.roles.filter(({ role, free }) => free || !partOf(scenario, role)?.bit_part);
    const seats = offered.map(({ role, name, free }) => {
      const onclick = () => free && connection.ask("choose", { room: room.id, role });
      return h(
        "button.role",
        { key: role, type: "button", "aria-disabled": !free, onclick },
        face(palettes, partOf(scenario, role)?.look),
        h("b", {}, name),
        h("span.soft", {}, free ? partOf(scenario, role)?.description : isOver ? "Finished" : "Taken"),
      );
    });
    const free = offered.filter((each) => each.free).length;
    return h(
      "section.stack",
      { key: room.id, "aria-label": room.name },
      h(
        "div.row",
        {},
        h("h2", {}, room.name),
        h("span.soft", {}, free ? `${count(free, "role")} free` : isOver ? "This room has finished" : "Full"),
      ),
      h("div.roles", {}, seats),
    );
  });
  const isFull = !rooms.some((room) => room.roles.some(({ free }) => free));
  return [
    h(
      "div.intro",
      {},
      h("p.eyebrow", {}, scenario.title),
      title("Choose your role"),
      h("p.soft", {}, scenario.summary),
    ),
    isFull && h("p.notice", {}, "Every role is taken. Ask your teacher to add a room."),
    ...groups,
  ];
}

/** @param {ActorState} state */
export function roleCard({ scenario, palettes, role, name, card, look }) {
  return h(
    "section.card.role-card",
    { key: "card", "aria-label": "Your role card" },
    h("div.row", {}, face(palettes, look), h("div", {}, h("p.eyebrow", {}, "You are"), h("h2", {}, name))),
    h("p.description", {}, h("b", {}, partOf(scenario, role)?.description)),
    card && [h("p.eyebrow", {}, "Only you know this"), ...paragraphs(card)].filter(Boolean),
  );
}

/** @param {ActorState} state */
export function others({ scenario, palettes, role }) {
  const people = scenario.roles
    .filter((part) => part.role !== role)
    .map(({ name, description, look }) =>
      h("li", {}, face(palettes, look), h("p", {}, h("b", {}, name), " ", description)),
    );
  return people.length > 0 && h("div.stack", { key: "others" }, h("h2", {}, "The others"), h("ul.people", {}, people));
}

/** @param {Actor} actor */
export function briefing({ state, connection }) {
  return [
    h("div.intro", {}, h("p.eyebrow", {}, state.room.name), title(state.scenario.title)),
    h(
      "div.briefing",
      { key: "briefing" },
      h("section.card", { "aria-label": "The story" }, story(state.scenario), others(state)),
      h(
        "div.stack",
        {},
        roleCard(state),
        h("p.soft", {}, "Speak as your character. Keep real names, and real people, out of it."),
        button("Go to the dressing room", () => connection.ask("next"), { class: "primary big" }),
        button("Choose another role", () => connection.ask("back"), { class: "quiet" }),
      ),
    ),
  ];
}
