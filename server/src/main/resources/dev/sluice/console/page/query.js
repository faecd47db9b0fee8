// The screen for writing and running SQL.

/** @import { Frame } from "./main.js" */

import * as api from "./api.js";
import { catalogTree } from "./catalog.js";
import { box, button, emptyState, errorBox, fill, label, progressBar, select } from "./dom.js";
import { sqlEditor } from "./editor.js";
import { outcomeView } from "./outcome.js";
import { planView } from "./plan.js";
import { requestFacts } from "./requests.js";
import { bytes, count, duration } from "./text.js";

const ROW_LIMITS = [1000, 10000, 100000];

/** @param {Frame} frame */
export function queryScreen(frame) {
  /** @type {(() => void) | null} */
  let cancel = null;
  const catalog = catalogTree(
    (text) => editor.insert(text),
    (sql) => add(sql, true),
  );
  const editor = sqlEditor(`sluice-draft ${frame.state().user}`, catalog.tables, () => run(""));
  const limit = select(
    "The most rows to fetch",
    ROW_LIMITS.map((rows) => [String(rows), `${count(rows)} rows`]),
    () => {},
  );
  const starters = [
    button("Run", () => run(""), "primary"),
    Object.assign(
      button("Explain", () => run("EXPLAIN ")),
      { title: "Show the plan, without reading rows" },
    ),
    Object.assign(
      button("Analyze", () => run("EXPLAIN ANALYZE ")),
      { title: "Run the query, and show what each source gave" },
    ),
  ];
  const stop = Object.assign(
    button("Cancel", () => cancel?.(), "danger"),
    { hidden: true },
  );
  const status = Object.assign(box("status"), { role: "status" });
  const output = box(
    "output",
    emptyState("Results appear here", "Write a query, or pick a table on the left."),
  );

  /** @param {(() => void) | null} canceller */
  function setRunning(canceller) {
    cancel = canceller;
    stop.hidden = !canceller;
    output.ariaBusy = String(!!canceller);
    for (const starter of starters) {
      starter.disabled = !!canceller;
    }
  }

  /** @param {string} prefix */
  async function run(prefix) {
    if (cancel || !editor.script().trim()) {
      return;
    }
    const began = Date.now();
    const job = api.start(prefix + editor.script(), Number(limit.value), (progress) =>
      fill(
        status,
        progressBar(progress.percent < 0 ? null : progress.percent),
        label("", duration(Date.now() - began)),
        progress.bytesFetched > 0 && label("", `${bytes(progress.bytesFetched)} fetched`),
      ),
    );
    setRunning(job.cancel);
    fill(status, progressBar(null));
    try {
      await show(await job.outcome, prefix !== "");
    } catch (failure) {
      fill(status);
      fill(output, errorBox(failure));
    } finally {
      setRunning(null);
    }
  }

  /**
   * @param {api.Outcome} outcome
   * @param {boolean} isPlan
   */
  async function show(outcome, isPlan) {
    const { error, state } = outcome;
    const lines = isPlan && !error && outcome.results[0]?.rows.map(([line]) => String(line));
    fill(output, lines ? planView(lines) : outcomeView(outcome));
    if (error?.line) {
      editor.markError(error.line, error.message);
    }
    const last = (await api.requests(state.user)).find(
      (request) => request.session_id === state.session && request.label !== api.OWN_LABEL,
    );
    fill(
      status,
      ...(last && !error ? requestFacts(last) : []),
      label("", duration(outcome.milliseconds)),
    );
    if (outcome.changes || state.database !== frame.state().database) {
      await frame.changed(state);
    }
  }

  /**
   * @param {string} sql
   * @param {boolean} runsNow
   */
  function add(sql, runsNow) {
    editor.add(sql);
    if (runsNow) {
      run("");
    }
  }

  const toolbar = box("toolbar", ...starters, limit, stop, status);
  return {
    element: box(
      "query",
      catalog.element,
      box("work", box("editor-frame", editor.element), toolbar, output),
    ),
    loadCatalog: catalog.load,
    add,
  };
}
