// A result as a table. Rows are added as the user scrolls, since a browser is slow with many.

/** @import { Result } from "./api.js" */

import { box, element, label } from "./dom.js";

const CELLS_AT_ONCE = 3000;
const FEWEST_ROWS = 50;
const LONGEST_SHOWN = 2000;

/**
 * @param {string | null} value
 * @param {boolean} numeric
 */
function cell(value, numeric) {
  const shown =
    value !== null && value.length > LONGEST_SHOWN ? `${value.slice(0, LONGEST_SHOWN)}…` : value;
  return element(
    "td",
    { className: numeric ? "number" : "", title: shown && shown.length > 40 ? shown : "" },
    shown ?? label("null", "NULL"),
  );
}

/** @param {Result} result */
export function gridView({ columns, rows }) {
  const body = element("tbody", {});
  const headings = columns.map((column) =>
    element(
      "th",
      { className: column.numeric ? "number" : "" },
      column.name || label("null", "no name"),
      label("type", column.type),
    ),
  );
  const head = element(
    "thead",
    {},
    element("tr", {}, element("th", { className: "position" }), ...headings),
  );
  const grid = box("grid", element("table", {}, head, body));

  function addRows() {
    const from = body.childElementCount;
    const next = rows.slice(
      from,
      from + Math.max(FEWEST_ROWS, Math.floor(CELLS_AT_ONCE / columns.length)),
    );
    body.append(
      ...next.map((row, index) =>
        element(
          "tr",
          {},
          element("th", { className: "position" }, String(from + index + 1)),
          ...row.map((value, column) => cell(value, columns[column].numeric)),
        ),
      ),
    );
  }

  grid.tabIndex = 0;
  grid.onscroll = () => {
    if (grid.scrollTop + 2 * grid.clientHeight > grid.scrollHeight) {
      addRows();
    }
  };
  addRows();
  return grid;
}
