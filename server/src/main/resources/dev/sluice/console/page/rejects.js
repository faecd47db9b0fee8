// The rows that recent requests rejected.

/** @import { Frame } from "./main.js" */

import { lookUp } from "./api.js";
import { box, button, element, emptyState, recordTable, screen, showLoaded } from "./dom.js";
import { count, sqlString } from "./text.js";

const MOST_SHOWN = 1000;

/**
 * @param {Frame} _frame
 * @param {string} requestId empty for all
 */
export function rejectsScreen(_frame, requestId) {
  const list = box("card");
  const load = () =>
    showLoaded(list, async () => {
      const rows = await lookUp(
        `SELECT TOP ${MOST_SHOWN} * FROM sys.rejected_rows WHERE ${sqlString(requestId)} IN ('', request_id)
         ORDER BY LEN(request_id) DESC, request_id DESC, file_path, line_number`,
      );
      if (rows.length === 0) {
        return [
          emptyState(
            "No rejected rows",
            "A row of a text or JSON file is rejected when a value does not fit its column.",
          ),
        ];
      }
      return [
        recordTable(rows, [
          ["Request", (row) => row.request_id, "id"],
          ["Table", (row) => row.table_name],
          [
            "File",
            (row) =>
              element(
                "span",
                { title: row.file_path ?? "" },
                row.file_path?.split("/").slice(-2).join("/"),
              ),
          ],
          ["Line", (row) => count(row.line_number), "number"],
          ["Column", (row) => row.column_name],
          ["Value", (row) => element("code", {}, row.value)],
          ["Reason", (row) => row.reason, "wide"],
        ]),
      ];
    });
  load();
  return screen(
    "Rejected rows",
    `The latest ${count(MOST_SHOWN)} at most, of ${requestId ? "one request" : "recent requests"}.`,
    [requestId && element("a", { href: "#rejects" }, "All requests"), button("Reload", load)],
    list,
  );
}
