// What a script gave: its error and messages, and each result as a grid or a chart.

/** @import { Outcome, Result } from "./api.js" */

import { chartView } from "./chart.js";
import { downloadCsv } from "./csv.js";
import { box, button, errorBox, fill, label, select } from "./dom.js";
import { gridView } from "./grid.js";
import { counted } from "./text.js";

/**
 * Buttons of which one is pressed, each with what it shows.
 * @param {HTMLElement} place
 * @param {[title: string, make: () => HTMLElement][]} views
 */
export function viewSwitch(place, views) {
  /** @param {number} chosen */
  function choose(chosen) {
    buttons.forEach((each, index) => {
      each.ariaPressed = String(index === chosen);
    });
    fill(place, views[chosen][1]());
  }
  const buttons = views.map(([title], index) => button(title, () => choose(index)));
  choose(0);
  return box("switch", ...buttons);
}

/** @param {Result} result */
function resultView(result) {
  const content = box("content");
  const rows = counted(result.rows.length, "row");
  return box(
    "result",
    box(
      "result-bar",
      viewSwitch(content, [
        ["Table", () => gridView(result)],
        ["Chart", () => chartView(result)],
      ]),
      result.cut ? label("badge warn", `Only the first ${rows}`) : label("row-count", rows),
      button(
        result.cut ? "Download these rows" : "Download CSV",
        () => downloadCsv(result),
        "last",
      ),
    ),
    content,
  );
}

/** @param {Outcome} outcome */
export function outcomeView({ error, messages, results }) {
  const shown = box("content");
  /** @param {string} index */
  const choose = (index) => fill(shown, resultView(results[Number(index)]));
  const list = select(
    "Result",
    results.map((_, index) => [String(index), `Result ${index + 1} of ${results.length}`]),
    choose,
  );
  if (results.length > 0) {
    choose("0");
  }
  const said = messages.filter((message) => message.notice || results.length === 0);
  return box(
    "result",
    (error || said.length > 0) &&
      box(
        "messages",
        error && errorBox(error.message),
        ...said.map((message) => box(message.notice ? "notice" : "message", message.text)),
      ),
    results.length > 1 && box("result-bar", list),
    shown,
  );
}
