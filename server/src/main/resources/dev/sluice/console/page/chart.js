// A quick chart of one numeric column, with a point for each row in the result's order.

/** @import { Result } from "./api.js" */

import { box, emptyState, fill, label, select, shape } from "./dom.js";
import { count } from "./text.js";

/** @typedef {{name: string, text: string | null, value: number | null}} Point */

const MOST_POINTS = 500;
const MOST_LABELS = 12;
const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [1000, 320, 64, 12, 292];
const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

/**
 * Round numbers, evenly spaced, that span zero and the values.
 * @param {number[]} values
 */
function ticks(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = high / 4 - low / 4 || 1;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  const first = Math.floor(low / step);
  const steps = Math.max(1, Math.ceil(high / step) - first);
  return Array.from({ length: steps + 1 }, (_, index) => (first + index) * step);
}

/**
 * @param {Point[]} points
 * @param {boolean} asLine
 */
function draw(points, asLine) {
  const marks = ticks(points.flatMap((point) => point.value ?? []));
  const [lowest, highest] = [marks[0], marks[marks.length - 1]];
  const band = (WIDTH - LEFT) / points.length;
  const bar = Math.min(band * 0.7, 72);
  const every = Math.ceil(points.length / MOST_LABELS);
  const room = Math.floor((band * every) / 7.5);
  /** @param {number} index */
  const x = (index) => LEFT + band * (index + 0.5);
  /** @param {number} value */
  const y = (value) => BOTTOM - ((value - lowest) / (highest - lowest)) * (BOTTOM - TOP);

  const axis = marks.flatMap((mark) => [
    shape("line", {
      x1: LEFT,
      x2: WIDTH,
      y1: y(mark),
      y2: y(mark),
      class: mark === 0 ? "zero" : "",
    }),
    shape("text", { x: LEFT - 8, y: y(mark) + 4, "text-anchor": "end" }, compact.format(mark)),
  ]);
  const names = points.map(
    ({ name }, index) =>
      index % every === 0 &&
      shape(
        "text",
        { x: x(index), y: BOTTOM + 20, "text-anchor": "middle" },
        name.length > room ? `${name.slice(0, room - 1)}…` : name,
      ),
  );
  // A NULL leaves a gap in the line.
  const path = points.map(({ value }, index) =>
    value === null
      ? ""
      : `${(points[index - 1]?.value ?? null) === null ? "M" : "L"}${x(index)} ${y(value)}`,
  );
  const data = points.map(({ name, text, value }, index) => {
    const tip = shape("title", {}, `${name}: ${text}`);
    if (value === null) {
      return null;
    }
    return asLine
      ? shape("circle", { cx: x(index), cy: y(value), r: Math.min(4, band / 2) }, tip)
      : shape(
          "rect",
          {
            x: x(index) - bar / 2,
            width: bar,
            y: Math.min(y(value), y(0)),
            height: Math.abs(y(value) - y(0)),
            rx: 2,
          },
          tip,
        );
  });
  const line = asLine && shape("path", { d: path.join("") });
  return shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Chart" },
    ...axis,
    ...names,
    line,
    ...data,
  );
}

/** @param {Result} result */
export function chartView({ columns, rows }) {
  /** @type {[string, string][]} */
  const all = columns.map((column, index) => [String(index), column.name || `Column ${index + 1}`]);
  const numeric = all.filter((_, index) => columns[index].numeric);
  if (numeric.length === 0 || rows.length === 0) {
    return emptyState("Nothing to chart", "A chart needs some rows and a numeric column.");
  }
  const picture = box("picture");
  const redraw = () => {
    const points = rows.slice(0, MOST_POINTS).map((row) => {
      const text = row[Number(values.value)];
      const value = text !== null && Number.isFinite(Number(text)) ? Number(text) : null;
      return { name: row[Number(names.value)] ?? "NULL", text, value };
    });
    fill(picture, draw(points, kind.value === "line"));
  };
  const kind = select(
    "Kind of chart",
    [
      ["bars", "Bars"],
      ["line", "Line"],
    ],
    redraw,
  );
  const values = select("Values", numeric, redraw);
  const names = select("Labels", all, redraw);
  values.selectedIndex = numeric.length - 1;
  kind.value = /date|time/.test(columns[0].type) ? "line" : "bars";
  redraw();
  const warning =
    rows.length > MOST_POINTS && label("badge warn", `Only the first ${count(MOST_POINTS)} rows`);
  return box("chart", box("controls", kind, "of", values, "by", names, warning), picture);
}
