import { element, make } from "./dom.js";
/** @import { Body, Shape } from "./carom/body.js" */
/** @import { Joint } from "./carom/joints.js" */

/** As in viewinspect.go. @typedef {{name: string, state: string, rows: string[][]}} Inspection */

const mostListed = 6;

const named = (/** @type {number} */ id) => `body ${Math.floor(id / 2 ** 32)}`;

/** @template T @param {string} label @param {T[]} items @param {(item: T) => string} text */
function listed(label, items, text) {
  const lines = [...items.slice(0, mostListed).map(text), ...(items.length > mostListed ? [`and ${items.length - mostListed} more`] : [])];
  return items.length === 0 ? [] : [make("dt", items.length > 1 ? `${label}s` : label), ...lines.map((line) => make("dd", line))];
}

/** @type {(shape: Shape) => string} */
function describe({ form, half, radius, mesh, sensor }) {
  const metres = (/** @type {number} */ x) => String(Number(x.toFixed(4)));
  const size = mesh ? `${(mesh.indices.length / 3).toLocaleString("en")} triangles`
    : form === "box" ? half.map((x) => metres(2 * x)).join(" × ")
    : `radius ${metres(radius)}${form === "capsule" ? `, spine ${metres(2 * half[1])}` : ""}`;
  return `${form}${sensor ? " sensor" : ""}, ${size}`;
}

/**
 * Shows a body as one or two replays have it. The second's values are shown where they differ.
 * @param {number} id zero for none @param {(Inspection | null)[]} sides @param {Body | undefined} body @param {Joint[]} joints
 */
export function showInspector(id, sides, body, joints) {
  const [a, b] = sides, shown = a ?? b, number = named(id);
  element("inspector").hidden = id === 0;
  element("name").textContent = shown?.name || number;
  element("state").textContent = [
    shown?.name && number, shown?.state ?? "not there at this tick", sides.length > 1 && !a !== !b && `only in the ${a ? "first" : "second"}`,
  ].filter(Boolean).join(" · ");

  const values = (/** @type {string[]} */ row) => make("dd", ...row.slice(1).map((value) => make("span", value)));
  const joined = joints.filter(({ ends }) => ends.some((end) => end.body === id));
  element("fields").replaceChildren(
    ...(shown?.rows ?? []).flatMap((row) => {
      const other = b?.rows.find((theirs) => theirs[0] === row[0] && theirs.join() !== row.join());
      return [make("dt", row[0]), values(row), ...(other ? [Object.assign(values(other), { className: "other" })] : [])];
    }),
    ...listed("Shape", body?.shapes ?? [], describe),
    ...listed("Joint", joined, ({ kind, ends }) => `${kind} to ${named(ends[ends[0].body === id ? 1 : 0].body)}`),
  );
}
