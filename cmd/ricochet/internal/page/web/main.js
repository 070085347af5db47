// Ricochet's page. It draws what the program publishes, and sends what the player does.
import { direct, reframe } from "./director.js";
import { all, element, isGameKey, toast } from "./dom.js";
import { paintEditor, refreshEditor } from "./editor.js";
import { paintEffects } from "./effects.js";
import { refreshHud } from "./hud.js";
import { paintPieces, refreshStyles } from "./look.js";
import { paintMarks } from "./marks.js";
import { refreshMenu } from "./menu.js";
import { bodies, calm, known, link, myTurn, playing, view } from "./stage.js";
import { advanceTurn, isMoving, refreshTurn } from "./turn.js";

/** Seconds of idle motion, such as a core's turning. */
let clock = 0;
let stale = true, greeted = false, pointed = false;

for (const name of ["rules", "screen", "map", "moment", "bench", "problem"]) link.on(name, () => (stale = true));
link.on("problem", (text) => toast(text, true));

/** Brings the panels up to date, at most once a frame. It does not wait for the GPU, as drawing does. */
function refresh() {
  requestAnimationFrame(refresh);
  if (!greeted && view.frames > 0) link.send("ready");
  greeted = view.frames > 0;
  if (!stale) return;
  stale = false;
  const game = playing();
  refreshMenu();
  refreshHud(game);
  refreshTurn();
  refreshEditor();
  refreshStyles(game);
}
refresh();

view.onDraw = (paint, seconds) => {
  const game = playing();
  if (!calm.matches && (known.screen?.name === "title" || (game && !known.screen?.menu))) clock += seconds;
  direct(game);
  advanceTurn(seconds);
  paintPieces(paint, game, clock);
  paintMarks(paint, game, clock, isMoving());
  paintEffects(paint, seconds);
  paintEditor(paint);
};

for (const button of all("[data-send]")) button.onclick = () => link.send(button.dataset.send ?? "");
// A clicked button or list would keep the focus, and with it the keys.
addEventListener("click", (event) => event.detail > 0 && document.activeElement instanceof HTMLButtonElement && document.activeElement.blur());
addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && pointed && target.blur());
addEventListener("pointerdown", () => (pointed = true));
addEventListener("keydown", (event) => {
  pointed = false;
  if (event.repeat) return;
  if (event.key === "Escape") link.send("menu", !known.screen?.menu);
  else if (isGameKey(event) && event.code === "KeyV") reframe();
  else if (isGameKey(event) && event.code === "KeyM") element("sound").click();
});

Object.assign(window, { view, known, bodies, playing, myTurn }); // for tests and the console
