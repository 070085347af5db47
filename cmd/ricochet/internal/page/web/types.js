// What the program publishes. The Go types of the same names explain the fields.

/** @typedef {{X: number, Y: number, Z: number}} Point */
/** @typedef {"solid" | "floor" | "breakable" | "loose" | "redUnit" | "blueUnit" | "redCore" | "blueCore"} Code */
/** @typedef {{code: Code, position: Point, rotation: Point, scale: Point}} Block */
/** @typedef {{serial: number, name: string, exponent: number, blocks: Block[]}} ArenaMap */
/** @typedef {{from: string, name: string}} MapRef */
/** @typedef {{ref: MapRef, title: string, blocks: Block[]}} Listing */
/** @typedef {{map: MapRef, level: string, name: string}} Choice */
/** @typedef {{name: string, serial: number, menu: boolean, joining: boolean, drafted: boolean, choice: Choice}} Screen */
/** @typedef {{yaw: number, power: number}} Aim */
/** @typedef {{side: number, unit: number, aim: Aim, points: Point[], target: number, banks: number, damage: number, visible: number}} Line */
/** @typedef {{kind: string, side: number, block: number, amount: number, banks: number, position: Point}} GameEvent */
/** @typedef {{first: number, last: number, tick: number, running: boolean, pace: number}} Reel */

/**
 * @typedef {{tickRate: number, turnTicks: number, maxTurns: number, walkRange: number, minPower: number, maxPower: number,
 *   ballRadius: number, health: Record<Code, number>}} Rules
 */

/**
 * @typedef {{round: number, tick: number, turn: number, side: number, phase: string, ticksLeft: number, unit: number,
 *   origin: Point, moved: boolean, shot: {aim: Aim, banks: number}, pieces: {health: number, gone: boolean}[],
 *   sides: {resting: number, rematch: boolean, wins: number}[], winner: number, ending: string, closed: boolean}} State
 */

/**
 * @typedef {{stage: string, seat: number, bot: boolean, players: {name: string, connected: boolean}[], code: string,
 *   paused: boolean, tick: number, hash: string, sync: string, ping: number, recording: string, error: string}} Status
 */

/**
 * @typedef {{serial: number, state: State, strength: {coreHealth: number}[], ready: number[], status: Status,
 *   line: Line | null, tickSeconds: number, trial: boolean, reel: Reel | null}} Moment
 */

/**
 * @typedef {{tool: string, brush: Block, grid: number, selected: number, hovered: number, origin: Point | null,
 *   ghost: {position: [number, number, number], rotation: [number, number, number, number], scale: Point} | null,
 *   undos: number, redos: number, unsaved: boolean, problem: string}} BenchView
 */

export {};
