// Materialized views, and those that Sluice proposes.

/** @import { Frame } from "./main.js" */

import * as api from "./api.js";
import { box, button, element, emptyState, label, recordTable, screen, showLoaded } from "./dom.js";
import { count, duration, localTime, sqlName } from "./text.js";

/** @type {Record<string, string>} */
const TONES = { FRESH: "good", STALE: "warn", UNUSABLE: "bad" };

/** @param {Frame} frame */
export function viewsScreen(frame) {
  const views = box("card");
  const proposals = box("card");

  /** @param {api.Row} view */
  function stateCell(view) {
    const state = String(view.state);
    return box(
      "badges",
      label(`badge ${TONES[state] ?? ""}`, state[0] + state.slice(1).toLowerCase()),
      view.is_refreshing === "1" && label("badge busy", "Refreshing"),
    );
  }

  async function loadViews() {
    const rows = await api.lookUp(
      "SELECT SCHEMA_NAME(schema_id) AS schema_name, * FROM sys.materialized_views ORDER BY 1, 2",
    );
    if (rows.length === 0) {
      return [
        emptyState(
          "No materialized views",
          "CREATE MATERIALIZED VIEW makes one, and queries then use it by themselves.",
        ),
      ];
    }
    /** @param {api.Row} view */
    const rebuild = (view) =>
      frame.edit(
        `ALTER MATERIALIZED VIEW ${sqlName(String(view.schema_name), String(view.name))} REBUILD;`,
      );
    return [
      recordTable(rows, [
        ["View", (view) => element("strong", {}, `${view.schema_name}.${view.name}`)],
        ["State", stateCell],
        ["Why", (view) => [view.reason, view.last_error].filter(Boolean).join(". "), "wide"],
        ["Rows", (view) => count(view.row_count), "number"],
        ["Queries answered", (view) => count(view.hits), "number"],
        ["Built", (view) => localTime(view.built_at), "time"],
        ["", (view) => button("Rebuild…", () => rebuild(view), "small")],
      ]),
    ];
  }

  async function loadProposals() {
    const rows = await api.lookUp(
      "SELECT * FROM sys.materialized_view_candidates ORDER BY total_elapsed_time DESC",
    );
    if (rows.length === 0) {
      return [
        emptyState(
          "No proposals",
          "They come from your own queries that group rows and found no view.",
        ),
      ];
    }
    return [
      recordTable(rows, [
        ["Statement", (row) => element("pre", {}, row.statement), "widest"],
        ["Would answer", (row) => count(row.requests), "number"],
        ["Which took", (row) => duration(row.total_elapsed_time), "number"],
        ["", (row) => button("Create…", () => frame.edit(String(row.statement)), "small")],
      ]),
    ];
  }

  const load = () =>
    Promise.all([showLoaded(views, loadViews), showLoaded(proposals, loadProposals)]);
  load();
  return screen(
    "Materialized views",
    "A stale view is never used: queries read its tables until it has been refreshed.",
    [button("Check again", load)],
    views,
    element("h2", {}, "Proposals"),
    proposals,
  );
}
