// EXPLAIN's lines as a picture, in which rows flow from the sources on the right to the result on the left.

import { box, element, label, progressBar } from "./dom.js";
import { viewSwitch } from "./outcome.js";
import { bytes } from "./text.js";

/** @typedef {{text: string, below: Step[]}} Step */

/**
 * The steps that read a source, by how plan.PlanText words them. The lines below one are its details.
 * @type {[pattern: RegExp, kind: string, place: string][]}
 */
const SOURCES = [
  [/^Query (.*) \(([^()]*)\): (.*)$/s, "database", "In the database"],
  [/^Read (.*) \(materialized view, (.*)\)$/s, "view", "Materialized view"],
  [/^Read (.*) \((local table|system view)\)$/s, "local", "In Sluice"],
  [/^Read (.*?) \(((?:data source|location) .*)\)$/s, "files", "Source"],
];
const STEP_NAME =
  /^(Select|Filter|Aggregate|Join \(\w+\)|Sort|Top \d+|Skip \d+|Barrier|Recursion|Rows of|Read first)[ ,]*(.*)$/s;
const SHARE =
  /^Left after pruning: (\S+ of \S+ files), (\S+) of (\S+) bytes \((\d+)% pruned\)[,;]? ?(.*)$/;

/**
 * The first is the plan, and the others are notes.
 * @param {string[]} lines
 */
function parse(lines) {
  /** @type {Step[][]} */
  const levels = [[]];
  for (const line of lines) {
    const text = line.trimStart();
    const depth = Math.min((line.length - text.length) >> 1, levels.length - 1);
    /** @type {Step} */
    const step = { text, below: [] };
    levels[depth].push(step);
    levels.splice(depth + 1, Infinity, step.below);
  }
  return levels[0];
}

/** @param {string} text */
function detail(text) {
  const share = SHARE.exec(text);
  if (!share) {
    return text.startsWith("SQL: ") ? element("code", {}, text.slice(5)) : box("detail", text);
  }
  const [, files, left, all, pruned, rest] = share;
  const [read, total] = [left, all].map((number) => bytes(number.replaceAll(",", "")));
  return box(
    "share",
    element("strong", {}, `${pruned}% pruned`),
    progressBar(Number(pruned)),
    box("detail", [files, `${read} of ${total}`, rest].filter(Boolean).join(" · ")),
  );
}

/**
 * @param {Step} step
 * @returns {HTMLElement}
 */
function branch({ text, below }) {
  for (const [pattern, kind, place] of SOURCES) {
    const source = pattern.exec(text);
    if (source) {
      const about = source.slice(2).join(" · ");
      const details = below.map((line) => detail(line.text));
      return box(
        "branch",
        box(
          `step source ${kind}`,
          label("place", place),
          element("strong", {}, source[1]),
          box("detail", about),
          ...details,
        ),
      );
    }
  }
  // A run of steps with one input each is drawn as a stack, which keeps the picture narrow.
  const stack = [{ text, below }];
  for (
    let last = stack[0];
    last.below.length === 1 && !isSource(last.below[0]);
    last = last.below[0]
  ) {
    stack.push(last.below[0]);
  }
  const inputs = stack[stack.length - 1].below;
  return box(
    "branch",
    box("step", label("place", "In Sluice"), ...stack.map(operation)),
    inputs.length > 0 && box("inputs", ...inputs.map(branch)),
  );
}

/** @param {Step} step */
function isSource({ text }) {
  return SOURCES.some(([pattern]) => pattern.test(text));
}

/** @param {Step} step */
function operation({ text }) {
  const [, name, rest] = STEP_NAME.exec(text) ?? ["", text, ""];
  return Object.assign(box("operation", element("strong", {}, name), " ", label("detail", rest)), {
    title: text,
  });
}

/**
 * @param {Step} note
 * @returns {HTMLElement}
 */
function noteView({ text, below }) {
  return box("note", text, ...below.map(noteView));
}

/** @param {string[]} lines */
export function planView(lines) {
  const [plan, ...notes] = parse(lines);
  const content = box("content");
  const views = viewSwitch(content, [
    ["Picture", () => box("plan", branch(plan), box("notes", ...notes.map(noteView)))],
    ["Text", () => element("pre", { className: "plan" }, lines.join("\n"))],
  ]);
  return box("result", box("result-bar", views), content);
}
