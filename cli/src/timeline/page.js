// Draws a timeline on a canvas. Drawing takes time by the pixel, not by the bar.
"use strict";

/** @typedef {[task: number, start: number, length: number, stop: string, pause: number]} Bar */
/** @typedef {{time: number, kind: "retry" | "migration", text: string}} Mark */
/** @typedef {{node: string, thread: number, bars: Bar[], marks: Mark[]}} Row */
/** @typedef {{program: string, routines: string[], tasks: number[], rows: Row[], omitted: number}} Timeline */
/** @typedef {[start: number, end: number]} Stretch */

const LABELS = 130;
const AXIS = 24;
const ROW = 36;
const BAR = 22;
const PALETTE = ["#3b7dd8", "#e08b2c", "#3f9e63", "#9467bd", "#17a2b8", "#b5895a", "#d6619f", "#7c8a1e"];
const COLOURS = { wait: "#9aa4af", retry: "#d1242f", migration: "#111" };
/** @type {Record<string, string>} */
const STOPS = { Paused: "then paused", Joining: "then waited in a join", Taking: "then waited for a segment", Done: "and ended", Failed: "and failed" };

/** @param {string} id @returns {HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Timeline} */
const timeline = JSON.parse(element("data").textContent ?? "");
const canvas = /** @type {HTMLCanvasElement} */ (element("chart"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {Bar} bar @returns {number} */
const endOf = (bar) => bar[1] + bar[2];
/** @param {Bar} bar @returns {boolean} */
const waits = (bar) => (bar[3] === "Joining" || bar[3] === "Taking") && bar[4] > 0;
const whole = timeline.rows.reduce((most, row) => row.bars.reduce((end, bar) => Math.max(end, endOf(bar)), most), 1);
const waiting = timeline.rows.map(mergeWaits);

const view = { start: 0, length: whole };
/** The task that is pointed at, and its bars with their rows. @type {{task: number, bars: [Bar, number][]} | null} */
let followed = null;

/** @param {Row} row @returns {Stretch[]} */
function mergeWaits(row) {
  /** @type {Stretch[]} */
  const merged = [];
  for (const bar of row.bars.filter(waits)) {
    const last = merged.at(-1);
    if (last && endOf(bar) <= last[1]) last[1] = Math.max(last[1], endOf(bar) + bar[4]);
    else merged.push([endOf(bar), endOf(bar) + bar[4]]);
  }
  return merged;
}

/** @param {number} nanoseconds @param {number} [digits] @returns {string} */
function duration(nanoseconds, digits = 3) {
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(nanoseconds) / 3)));
  return `${Number((nanoseconds / 1000 ** power).toPrecision(digits))} ${["ns", "µs", "ms", "s"][power]}`;
}

/** @returns {number} */
const perPixel = () => view.length / (canvas.clientWidth - LABELS);
/** @param {number} time @returns {number} */
const xOf = (time) => Math.max(LABELS, Math.min(canvas.clientWidth, LABELS + (time - view.start) / perPixel()));
/** @param {number} x @returns {number} */
const timeAt = (x) => view.start + (x - LABELS) * perPixel();
/** @param {number} task @returns {string} */
const nameOf = (task) => timeline.routines[timeline.tasks[task]];
/** @param {number} routine @returns {string} */
const colourOf = (routine) => PALETTE[routine % PALETTE.length];

/**
 * The position of the first item that ends after `time`.
 * @template T @param {T[]} items @param {(item: T) => number} end @param {number} time @returns {number}
 */
function firstAfter(items, end, time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (end(items[middle]) > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Paints the items that are in view, but none that lies within a pixel that is painted already.
 * @template T @param {T[]} items @param {(item: T) => Stretch} stretch
 * @param {(item: T, x: number, width: number) => void} paint
 */
function eachVisible(items, stretch, paint) {
  /** @param {T} item @returns {number} */
  const end = (item) => stretch(item)[1];
  let at = firstAfter(items, end, view.start);
  while (at < items.length && stretch(items[at])[0] < view.start + view.length) {
    const [left, right] = stretch(items[at]).map(xOf);
    paint(items[at], left, Math.max(1, right - left));
    at = Math.max(at + 1, firstAfter(items, end, timeAt(Math.floor(left) + 1)));
  }
}

/** @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
function box(colour, x, y, width, height) {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

/** @param {string} colour @param {string} text @param {number} x @param {number} y @param {number} room */
function label(colour, text, x, y, room) {
  const characters = Math.floor(room / 7);
  pen.fillStyle = colour;
  if (characters > 2) pen.fillText(text.length > characters ? `${text.slice(0, characters - 1)}…` : text, x, y, room);
}

function drawAxis() {
  const rough = 130 * perPixel();
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  for (let time = Math.ceil(view.start / step) * step; time < view.start + view.length; time += step) {
    box("#e3e7eb", xOf(time), AXIS - 6, 1, canvas.clientHeight);
    label("#59636e", duration(time, 12), xOf(time) + 3, AXIS - 9, 125);
  }
}

/** @param {Row} row @param {number} position */
function drawRow(row, position) {
  const top = AXIS + position * ROW;
  label("#1d232a", `${row.node} thread ${row.thread}`.trim(), 0, top + 15, LABELS - 6);
  eachVisible(row.bars, (bar) => [bar[1], endOf(bar)], (bar, x, width) => {
    box(bar[3] === "Failed" ? COLOURS.retry : colourOf(timeline.tasks[bar[0]]), x, top, width > 3 ? width - 1 : width, BAR);
    label("#fff", nameOf(bar[0]), x + 4, top + 15, width - 8);
  });
  eachVisible(waiting[position], (wait) => wait, (_, x, width) => box(COLOURS.wait, x, top + BAR + 2, width, 3));
  for (const { time, kind } of row.marks.filter(({ time }) => time >= view.start && time <= view.start + view.length)) {
    box(COLOURS[kind], xOf(time) - 1, top - 4, 2, BAR + 4);
    box(COLOURS[kind], xOf(time) - 4, top - 5, 8, 4);
  }
}

function draw() {
  const height = AXIS + timeline.rows.length * ROW;
  canvas.style.height = `${height}px`;
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  drawAxis();
  timeline.rows.forEach(drawRow);
  eachVisible(followed?.bars ?? [], ([bar]) => [bar[1], endOf(bar) + bar[4]], ([bar, position], x, width) => {
    const [top, end] = [AXIS + position * ROW, xOf(endOf(bar))];
    if (endOf(bar) > view.start) pen.strokeRect(x, top - 0.5, Math.max(1, end - x), BAR + 1);
    box("#000", end, top + BAR + 2, x + width - end, 3);
  });
}

/** @param {number} start @param {number} length */
function look(start, length) {
  view.length = Math.max(100, Math.min(whole, length));
  view.start = Math.max(0, Math.min(whole - view.length, start));
  draw();
}

/** @param {number} time @param {number} factor */
function zoom(time, factor) {
  const length = Math.max(100, view.length * factor);
  look(time - ((time - view.start) * length) / view.length, length);
}

/** @param {number} task @returns {[Bar, number][]} */
function barsOf(task) {
  /** @param {Row} row @param {number} position @returns {[Bar, number][]} */
  const inRow = (row, position) => row.bars.filter((bar) => bar[0] === task).map((bar) => [bar, position]);
  return timeline.rows.flatMap(inRow).sort(([a], [b]) => a[1] - b[1]);
}

/** @param {number} x @param {number} y */
function pointAt(x, y) {
  const row = timeline.rows[Math.floor((y - AXIS) / ROW)];
  const mark = row?.marks.find(({ time }) => Math.abs(time - timeAt(x)) < 5 * perPixel());
  const near = row?.bars[firstAfter(row.bars, endOf, timeAt(x - 1))];
  const bar = x >= LABELS && near && near[1] <= timeAt(x + 1) ? near : null;
  const pause = bar?.[4] ? ` for ${duration(bar[4])}` : "";
  const ofBar = bar && `task ${bar[0]} (${nameOf(bar[0])}) ran ${duration(bar[2])} from ${duration(bar[1], 6)}, ${STOPS[bar[3]]}${pause}`;
  element("detail").textContent = mark ? `${mark.kind}: ${mark.text}` : ofBar;
  if (bar?.[0] !== followed?.task) {
    followed = bar && { task: bar[0], bars: barsOf(bar[0]) };
    draw();
  }
}

function describe() {
  document.title = element("title").textContent = `Timeline of ${timeline.program}`;
  const marks = timeline.rows.flatMap((row) => row.marks);
  /** @param {string} kind @returns {number} */
  const count = (kind) => marks.filter((mark) => mark.kind === kind).length;
  const omitted = timeline.omitted ? ` ${timeline.omitted} later bars were past the limit.` : "";
  element("summary").textContent = `${duration(whole)}. Tasks: ${timeline.tasks.length}. Threads: ${timeline.rows.length}. `
    + `Retries: ${count("retry")}. Migrations: ${count("migration")}.${omitted}`;
  const routines = timeline.routines.slice(0, PALETTE.length).map((name, routine) => [name, colourOf(routine)]);
  for (const [name, colour] of [...routines, ...Object.entries(COLOURS)]) {
    const [entry, swatch] = [document.createElement("span"), document.createElement("i")];
    swatch.style.background = colour;
    entry.append(swatch, name);
    element("legend").append(entry);
  }
}

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(timeAt(event.offsetX), 2 ** (event.deltaY / 300));
});
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons) look(view.start - event.movementX * perPixel(), view.length);
  else pointAt(event.offsetX, event.offsetY);
});
canvas.addEventListener("dblclick", () => look(0, whole));
addEventListener("keydown", ({ key }) => {
  const middle = view.start + view.length / 2;
  if (key === "+" || key === "-") zoom(middle, key === "+" ? 0.5 : 2);
  if (key === "ArrowLeft" || key === "ArrowRight") look(view.start + view.length / (key === "ArrowLeft" ? -5 : 5), view.length);
});
addEventListener("resize", draw);
describe();
draw();
