// The page that shows nothing but the stage.
import { mountViewer } from "./viewer.js";

const stage = /** @type {HTMLElement} */ (document.getElementById("stage"));
mountViewer(stage, { base: "./" });
