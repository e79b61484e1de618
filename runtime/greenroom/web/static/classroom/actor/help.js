// Asking the teacher for help. A call waits in the browser until the server has it.
import { button, form } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { draftBox, lengthWarning, takeDraft } from "../composer.js";
import { announce, closeDialog, openDialog } from "../screen.js";

/** @import { Actor, ActorConnection, ActorState } from "../types.js" */

/** @param {ActorConnection} connection */
export function followHelp(connection) {
  let told = false;
  connection.on("state", (/** @type {ActorState} */ { help }) => {
    if (help && !told) announce("Your teacher has been told.");
    told = help;
  });
}

/** @param {Actor} actor */
function askForHelp({ connection }) {
  const send = (/** @type {unknown} */ _, /** @type {HTMLFormElement} */ sent) => {
    const text = takeDraft("help", sent);
    if (text === undefined) return;
    connection.signals.send("help", { text });
    closeDialog();
  };
  const body = () => [
    h("p", {}, "Only your teacher sees this. Use it if you are stuck or upset, or want to stop. You need not say why."),
    form(
      "form.stack",
      send,
      h("label.field", {}, "Add a message, if you like", draftBox("help", { "data-focus": "" })),
      lengthWarning("help"),
      h("div.row.end", {}, h("button.primary", {}, "Tell my teacher")),
    ),
  ];
  openDialog({ title: "Ask for help", body });
}

/** @param {Actor} actor */
export function helpButton(actor) {
  const isWaiting = actor.connection.signals.waiting("help").length > 0;
  const words = isWaiting ? "Telling teacher…" : actor.state.help ? "Teacher told" : "Ask for help";
  return button(words, () => askForHelp(actor), { class: "help" });
}

/** @param {Actor} actor */
export function helpNotice({ connection }) {
  const { signals, online } = connection;
  const refused = signals.unsent.find(({ verb, refused }) => verb === "help" && refused);
  if (refused) {
    const words = `Your call for help was not sent, so put your hand up. ${refused.refused}`;
    const done = button("OK", () => signals.discard(refused));
    return h("p.notice.bad", { key: "help" }, words, done);
  }
  const words = "Your call for help will go when the connection is back. Put your hand up too.";
  return !online && signals.waiting("help").length > 0 && h("p.notice.bad", { key: "help" }, words);
}
