// A result as a CSV file, by the rules of `sluice sql --format csv`.

/** @import { Result } from "./api.js" */

import { element } from "./dom.js";

/** Without it, Excel takes UTF-8 for a Windows code page. */
const BYTE_ORDER_MARK = "\uFEFF";

/** @param {string} text */
function textField(text) {
  const inert = /^([\t\r\n]| *[-=+@])/.test(text) ? `'${text}` : text;
  // Spreadsheets in some countries split at semicolons, and some at tabs.
  return inert === "" || /[,;\t"\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** @param {Result} result */
export function downloadCsv({ columns, rows, cut }) {
  const lines = [
    columns.map((column) => textField(column.name)),
    ...rows.map((row) =>
      row.map((value, index) =>
        value === null || columns[index].numeric ? (value ?? "") : textField(value),
      ),
    ),
  ].map((fields) => `${fields.join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, ...lines], { type: "text/csv" }));
  element("a", {
    href,
    download: cut ? `result-first-${rows.length}-rows.csv` : "result.csv",
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
