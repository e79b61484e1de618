// The page that shows nothing but the stage. Its token is in the fragment, which a browser sends to no server.
import { mountViewer } from "./viewer.js";

const options = new URLSearchParams(location.search);
const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
stage.replaceChildren();
mountViewer(stage, {
  token: new URLSearchParams(location.hash.slice(1)).get("token") ?? "",
  transparent: options.has("transparent"),
  muted: options.has("muted"),
  quality: options.get("quality"),
  onTitle(title) {
    document.title = title ? `${title} · Greenroom` : "Greenroom";
  },
});
addEventListener("hashchange", () => location.reload());
