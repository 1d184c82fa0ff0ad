"use strict";
// Draws the plots and the list of problems. Times are in milliseconds. Names enter the page as
// text nodes only.
const byId = (id) => document.getElementById(id);
const [limit, statuses, names, rows] = JSON.parse(byId("data").textContent);
const problems = rows.map(([name, folder, expected, disputed, cells]) => ({ name, folder, expected, disputed, cells }));

const COLOURS = ["#2f7fd0", "#e07b1a", "#1f9e74", "#cc5fa0", "#8a6fd6", "#b5a014", "#d0453a", "#3fb1c9"];
const PAGE = 200;
const shown = new Set([...names.keys()].slice(0, COLOURS.length));

/** A prover's result on a problem, if it has one. `cells` holds prover, status and time in turn. */
function result({ cells }, prover) {
  for (let at = 0; at < cells.length && cells[at] <= prover; at += 3) {
    if (cells[at] !== prover) continue;
    const [status, solved] = statuses[cells[at + 1]];
    return { status, time: solved ? cells[at + 2] : Infinity };
  }
}

function fastest({ cells }) {
  let best = Infinity;
  for (let at = 0; at < cells.length; at += 3) {
    if (statuses[cells[at + 1]][1]) best = Math.min(best, cells[at + 2]);
  }
  return best;
}

function element(tag, attributes, ...children) {
  const drawn = ["line", "text", "path", "circle", "title"].includes(tag);
  const node = drawn ? document.createElementNS(byId("cactus").namespaceURI, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Plots

const [LEFT, RIGHT, TOP, BOTTOM] = [76, 510, 14, 354];
const seconds = (time) => String(time / 1000);
const describe = ({ status, time }) => (time < Infinity ? `${(time / 1000).toFixed(3)} s` : status);

/** A logarithmic axis of time. With `beyond`, unsolved problems get a place past the limit. */
function timeAxis(from, to, beyond) {
  const end = beyond ? from + (to - from) * 0.88 : to;
  const span = Math.log(Math.max(limit, 2));
  const place = (time) => (time === Infinity ? to : from + ((end - from) * Math.log(Math.max(time, 1))) / span);
  const ticks = [[end, seconds(limit)]];
  for (let time = 1; Math.log(time) < span * 0.92; time *= 10) ticks.push([place(time), seconds(time)]);
  if (beyond) ticks.push([to, "unsolved"]);
  return { place, ticks };
}

function countAxis(from, to, most) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(most / 6, 1)));
  const step = magnitude * [1, 2, 5, 10].find((factor) => magnitude * factor * 6 >= most);
  const steps = Math.max(Math.ceil(most / step), 1);
  const place = (count) => from + ((to - from) * count) / (steps * step);
  return { place, ticks: Array.from({ length: steps + 1 }, (_, n) => [place(n * step), String(n * step)]) };
}

function frame(svg, across, acrossTitle, up, upTitle) {
  const label = (x, y, anchor, text, more) => element("text", { x, y, "text-anchor": anchor, ...more }, text);
  svg.replaceChildren(
    label((LEFT + RIGHT) / 2, BOTTOM + 38, "middle", acrossTitle),
    label(-(TOP + BOTTOM) / 2, 14, "middle", upTitle, { transform: "rotate(-90)" }),
  );
  for (const [x, text] of across.ticks) {
    svg.append(element("line", { class: "grid", x1: x, x2: x, y1: TOP, y2: BOTTOM }), label(x, BOTTOM + 18, "middle", text));
  }
  for (const [y, text] of up.ticks) {
    svg.append(element("line", { class: "grid", x1: LEFT, x2: RIGHT, y1: y, y2: y }), label(LEFT - 8, y + 4, "end", text));
  }
}

function drawCactus() {
  const sorted = (time) => Float64Array.from(problems.map(time).filter((t) => t < Infinity)).sort();
  const best = sorted(fastest);
  const [x, y] = [timeAxis(LEFT, RIGHT), countAxis(BOTTOM, TOP, best.length)];
  frame(byId("cactus"), x, "CPU seconds", y, "problems solved");
  const curve = (name, times, attributes) => {
    // One step for each column of pixels, however many problems there are.
    const steps = new Map();
    times.forEach((time, index) => steps.set(Math.round(x.place(time)), y.place(index + 1).toFixed(1)));
    const d = `M${LEFT} ${BOTTOM}${[...steps].map(([across, up]) => `H${across}V${up}`).join("")}H${RIGHT}`;
    byId("cactus").append(element("path", { d, ...attributes }, element("title", {}, `${name}: ${times.length} solved`)));
  };
  curve("virtual best", best, { class: "guide" });
  for (const prover of [...shown].reverse()) {
    curve(names[prover], sorted((problem) => result(problem, prover)?.time), { stroke: COLOURS[prover % COLOURS.length] });
  }
}

function drawScatter() {
  const [one, other] = [byId("across").selectedIndex, byId("up").selectedIndex];
  const [x, y] = [timeAxis(LEFT, RIGHT, true), timeAxis(BOTTOM, TOP, true)];
  const svg = byId("scatter");
  frame(svg, x, `${names[one]}, CPU seconds`, y, `${names[other]}, CPU seconds`);
  svg.append(element("line", { class: "guide", x1: LEFT, y1: BOTTOM, x2: RIGHT, y2: TOP }));
  const spots = new Map();
  const only = [0, 0];
  for (const problem of problems) {
    const [a, b] = [result(problem, one), result(problem, other)];
    if (!a || !b) continue;
    if (a.time < Infinity !== b.time < Infinity) only[a.time < Infinity ? 0 : 1] += 1;
    const [cx, cy] = [x.place(a.time), y.place(b.time)];
    const key = Math.round(cx / 3) * 1000 + Math.round(cy / 3);
    if (!spots.has(key)) spots.set(key, { cx, cy, text: `${problem.name}: ${describe(a)} and ${describe(b)}`, count: 0 });
    spots.get(key).count += 1;
  }
  for (const { cx, cy, text, count } of spots.values()) {
    const title = element("title", {}, count > 1 ? `${text}, and ${count - 1} more here` : text);
    svg.append(element("circle", { cx, cy, r: 3 + Math.log10(count) * 1.5 }, title));
  }
  byId("duel").textContent =
    `Above the diagonal ${names[one]} is faster. It alone solves ${only[0]}, and ${names[other]} alone ${only[1]}.`;
}

// The list of problems

let sorting = { column: null, direction: 1 };
let listed = PAGE;

function columns() {
  const text = (id, title) => ({ id, title, key: (p) => p[id] ?? "", cell: (p) => element("td", {}, p[id] ?? "") });
  const prover = (id) => ({
    id,
    title: names[id],
    // Solutions by time, then failures, then missing runs.
    key: (problem) => Math.min(result(problem, id)?.time ?? Infinity, result(problem, id) ? Number.MAX_VALUE : Infinity),
    cell(problem) {
      const found = result(problem, id);
      if (!found) return element("td", { class: "unsolved" }, "not run");
      const kind = found.time === Infinity ? "unsolved" : found.time === fastest(problem) ? "fastest" : "";
      const answer = problem.disputed && found.time < Infinity ? `${found.status}, ` : "";
      return element("td", { class: kind, title: found.status }, answer + describe(found));
    },
  });
  const provers = [...shown].sort((a, b) => a - b).map(prover);
  return [text("name", "problem"), text("folder", "folder"), text("expected", "header"), ...provers];
}

function drawList() {
  const all = columns();
  const wanted = byId("filter").value.trim().toLowerCase();
  const key = all.find(({ id }) => id === sorting.column)?.key ?? ((problem) => !problem.disputed * sorting.direction);
  const matching = problems
    .filter(({ folder, name }) => `${folder}/${name}`.toLowerCase().includes(wanted))
    .map((problem) => [key(problem), problem])
    .sort(([a], [b]) => sorting.direction * ((a > b) - (a < b)));
  const heading = ({ id, title }, place) => {
    const button = element("button", {}, title);
    button.onclick = () => {
      sorting = { column: id, direction: sorting.column === id ? -sorting.direction : 1 };
      drawList();
      byId("problems").querySelectorAll("button")[place].focus();
    };
    const order = sorting.direction > 0 ? "ascending" : "descending";
    return element("th", sorting.column === id ? { "aria-sort": order } : {}, button);
  };
  const row = ([, problem]) => element("tr", { class: problem.disputed ? "disputed" : "" }, ...all.map(({ cell }) => cell(problem)));
  byId("problems").tHead.replaceChildren(element("tr", {}, ...all.map(heading)));
  byId("problems").tBodies[0].replaceChildren(...matching.slice(0, listed).map(row));
  byId("count").textContent = `${Math.min(listed, matching.length)} of ${matching.length} shown. A heading sorts by its column.`;
  byId("more").hidden = listed >= matching.length;
}

names.forEach((name, prover) => {
  const box = element("input", { type: "checkbox", style: `accent-color: ${COLOURS[prover % COLOURS.length]}` });
  box.checked = shown.has(prover);
  box.onchange = () => {
    shown[box.checked ? "add" : "delete"](prover);
    drawCactus();
    drawList();
  };
  byId("legend").append(element("label", {}, box, name));
  for (const id of ["across", "up"]) byId(id).append(element("option", {}, name));
});
byId("legend").append(element("span", { class: "hint" }, "dashed: virtual best"));
byId("up").selectedIndex = 1;
byId("across").onchange = byId("up").onchange = drawScatter;
byId("filter").oninput = () => {
  listed = PAGE;
  drawList();
};
byId("more").onclick = () => {
  listed += 5 * PAGE;
  drawList();
};
drawCactus();
if (names.length > 1) drawScatter();
else byId("scatter").parentElement.hidden = true;
drawList();
