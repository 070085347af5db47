// The panels of a match or recording: the score, the clock, the link's state, the lobby, the outcome and the transport.
import { all, control, element, fill, isGameKey, make, show, toast, write } from "./dom.js";
import { teams } from "./look.js";
import { isUnit, known, link, playing, sideOf } from "./stage.js";
/** @import { Game } from "./stage.js" */
/** @import { Reel } from "./types.js" */

/** @type {Record<string, string>} */
const syncs = { local: "local", waiting: "waiting", synced: "in sync", desynced: "out of sync", recorded: "replay" };
let lastError = "";

/** @type {(game: Game, side: number) => string} */
const nameOf = ({ status }, side) => status.players[side].name || (status.stage === "lobby" ? "Waiting…" : ["Red", "Blue"][side]);

/** @param {Game | null} game */
export function refreshHud(game) {
  show("hud", game && !known.screen?.menu);
  show("to-editor", game?.trial);
  if (!game) return;
  const { state, status, rules } = game, aiming = state.phase === "aiming", seconds = Math.ceil(state.ticksLeft / rules.tickRate);
  for (const side of [0, 1]) refreshSide(game, side);
  element("clock").className = state.turn > 0 ? `${teams[state.side].name} ${aiming && seconds <= 10 ? "late" : ""}` : "";
  element("clock").style.setProperty("--left", aiming ? (state.ticksLeft / rules.turnTicks).toFixed(2) : "0");
  write("seconds", aiming ? seconds : "–");
  write("turn", `turn ${Math.max(state.turn, 1)}${state.turn > rules.maxTurns - 10 ? `/${rules.maxTurns}` : ""}`);
  element("banner").className = teams[state.side].name;
  write("banner", banner(game));

  element("sync").className = status.sync;
  write("sync", syncs[status.sync] + (status.seat < 0 && status.stage === "playing" && !game.reel ? ", spectating" : ""));
  write("tick", status.tick);
  write("hash", status.hash);
  write("ping", `${status.ping} ms`);
  show("hashed", status.hash && status.tick > 0);
  show("pinged", status.code && status.stage === "playing");
  show("lobby", status.stage === "lobby" && status.seat === 0);
  write("code", status.code);
  if (status.error !== lastError && status.error && status.stage !== "ended") toast(status.error, true);
  lastError = status.error;
  refreshOutcome(game);
  show("transport", game.reel);
  if (game.reel) refreshTransport(game.reel, rules.tickRate);
}

/** @type {(game: Game, side: number) => void} */
function refreshSide(game, side) {
  const { state, status, rules, blocks } = game, [name, core, units] = all(`#side${side} > *`), { coreHealth } = game.strength[side];
  element(`side${side}`).classList.toggle("active", state.side === side && state.turn > 0 && state.phase !== "over");
  write(name, nameOf(game, side) + (side === status.seat && status.code ? " (you)" : ""));
  core.style.setProperty("--left", String(coreHealth / rules.health.redCore));
  write(core.children[1], `CORE ${coreHealth}`);
  const health = blocks.flatMap(({ code }, i) => (isUnit(code) && sideOf(code) === side ? [state.pieces[i].health / rules.health[code]] : []));
  if (units.children.length !== health.length) units.replaceChildren(...health.map(() => make("span", {}, make("i"))));
  health.forEach((left, i) => /** @type {HTMLElement} */ (units.children[i]).style.setProperty("--left", String(left)));
}

/** @type {(game: Game) => string} */
function banner(game) {
  const { state, status } = game, away = status.players.findIndex((player) => !player.connected);
  if (status.stage === "connecting") return "Connecting…";
  if (status.stage === "lobby") return status.seat === 0 ? "" : "Waiting for the players";
  if (status.stage !== "playing" || state.phase === "over") return "";
  if (away >= 0 && !game.reel) return `Waiting for ${nameOf(game, away)} to come back`;
  if (state.phase !== "aiming") return "";
  return state.side === status.seat && !status.bot ? "Your turn" : `${nameOf(game, state.side)}: aiming`;
}

/** @type {(game: Game) => void} */
function refreshOutcome(game) {
  const { state, status, reel } = game, over = state.phase === "over", ended = status.stage === "ended", { winner } = state;
  show("outcome", over || ended);
  if (!over && !ended) return;
  const seated = status.seat >= 0, asked = seated && state.sides[status.seat].rematch, open = over && !ended && !state.closed;
  const loser = teams[winner === 0 ? 1 : 0].name.replace(/^./, (letter) => letter.toUpperCase());
  /** @type {Record<string, string>} */
  const reasons = {
    core: winner < 0 ? "Both sides were destroyed." : `${loser}'s core was destroyed.`,
    units: winner < 0 ? "Both sides were destroyed." : `${loser} has no units left.`,
    turns: "The turns ran out, so health decided it.", resigned: `${loser} resigned.`, abandoned: `${loser} did not come back.`,
  };
  const verdict = winner < 0 ? "Draw" : !seated ? `${nameOf(game, winner)} won` : winner === status.seat ? "Victory" : "Defeat";
  const news = !seated || !status.code ? "" : !open ? " The table has closed." : state.sides[1 - status.seat].rematch ? ` ${nameOf(game, 1 - status.seat)} wants a rematch.` : "";
  element("outcome").className = `card panel ${over && winner >= 0 ? teams[winner].name : ""}`;
  write("verdict", over ? verdict : "Disconnected");
  write("reason", over ? (reasons[state.ending] ?? "") + news : status.error || "The host has closed the match.");
  show("tally", over);
  [nameOf(game, 0), `${state.sides[0].wins} – ${state.sides[1].wins}`, nameOf(game, 1)].forEach((text, i) => write(element("tally").children[i], text));
  show("rematch", seated && open);
  control("rematch").disabled = asked;
  write("rematch", asked ? "Waiting for them…" : "Rematch");
  show("rejoin", !over && status.seat !== 0 && status.code);
  control("rejoin").disabled = known.screen?.joining ?? false;
  show("review", over && !reel && status.recording);
}

/** @type {(reel: Reel, tickRate: number) => void} */
function refreshTransport({ first, last, tick, running, pace }, tickRate) {
  const time = (/** @type {number} */ at) => {
    const seconds = Math.floor((at - first) / tickRate);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  };
  if (!element("timeline").matches(":active")) Object.assign(control("timeline"), { min: first, max: last, value: tick });
  write("run", running ? "Pause" : "Play");
  write("elapsed", `${time(tick)} / ${time(last)}`);
  fill(control("pace"), pace);
}

element("run").onclick = () => link.send("run", !playing()?.reel?.running);
element("timeline").oninput = () => link.send("seek", control("timeline").valueAsNumber);
element("pace").onchange = () => link.send("pace", Number(control("pace").value));
element("rejoin").onclick = () => link.send("join", { code: playing()?.status.code, spectate: playing()?.status.seat === -1 });
for (const button of all(".copy")) {
  button.onclick = () => navigator.clipboard.writeText(playing()?.status.code ?? "").then(
    () => toast("The join code is copied."),
    () => toast(`The browser would not copy it. The code is ${playing()?.status.code}`, true),
  );
}
addEventListener("keydown", (event) => {
  const game = playing();
  if (!game?.reel || known.screen?.menu || !isGameKey(event)) return;
  const step = event.shiftKey ? 1 : 5 * game.rules.tickRate;
  if (event.code === "Space") element("run").click();
  else if (event.code === "ArrowLeft") link.send("seek", Math.max(game.reel.tick - step, 0));
  else if (event.code === "ArrowRight") link.send("seek", game.reel.tick + step);
  else return;
  event.preventDefault();
});
