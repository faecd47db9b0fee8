// Running and past requests.

/** @import { Frame } from "./main.js" */

import * as api from "./api.js";
import {
  box,
  button,
  element,
  emptyState,
  errorBox,
  fill,
  label,
  progressBar,
  recordTable,
  screen,
  showLoaded,
} from "./dom.js";
import { bytes, counted, duration, localTime, sqlString } from "./text.js";

const REFRESH_MILLISECONDS = 1000;

/** @type {Record<string, string>} */
const TONES = { Running: "busy", Suspended: "warn", Completed: "good", Failed: "bad" };

/**
 * How a request was served, as badges.
 * @param {api.Row} request
 */
export function requestFacts(request) {
  const [fetched, rows, rejected, copies] = [
    request.bytes_fetched,
    request.source_rows,
    request.rejected_rows,
    request.columnar_copies,
  ].map(Number);
  return [
    request.result_cache_hit === "1" && label("badge good", "Result cache"),
    request.materialized_view && label("badge good", `View ${request.materialized_view}`),
    copies > 0 && label("badge good", "Columnar copy"),
    request.engine !== "local" && label("badge busy", `On ${request.engine}`),
    fetched > 0 && label("badge", `${bytes(fetched)} fetched`),
    rows > 0 && label("badge", `${counted(rows, "row")} from sources`),
    rejected > 0 &&
      element(
        "a",
        { className: "badge warn", href: `#rejects/${request.request_id}` },
        counted(rejected, "rejected row"),
      ),
  ];
}

/** @param {Frame} frame */
export function requestsScreen(frame) {
  const list = box("card");
  const problem = box("");
  const login = element("input", {
    type: "search",
    placeholder: "Any user",
    ariaLabel: "User",
    oninput: () => refresh(),
  });
  let shown = "";

  /** @param {api.Row} request */
  function cancel(request) {
    api.run(`KILL ${sqlString(String(request.request_id))}`).then(
      () => fill(problem),
      (failure) => fill(problem, errorBox(failure)),
    );
  }

  /** @param {api.Row} request */
  function statusCell(request) {
    const status = String(request.status);
    const percent = request.percent_complete === null ? null : Number(request.percent_complete);
    return box(
      "",
      label(`badge ${TONES[status] ?? ""}`, status, request.error_id && ` ${request.error_id}`),
      status === "Running" && progressBar(percent),
    );
  }

  /** @param {api.Row} request */
  function actionCell(request) {
    // On the press, since the list may be drawn anew before the release.
    const stop = element(
      "button",
      { type: "button", className: "danger small", onpointerdown: () => cancel(request) },
      "Cancel",
    );
    stop.onclick = (event) => event.detail === 0 && cancel(request);
    return request.end_time === null
      ? stop
      : request.command && button("Edit", () => frame.edit(String(request.command)), "small");
  }

  /** @param {api.Row[]} requests */
  function table(requests) {
    return recordTable(requests, [
      ["Request", (request) => request.request_id, "id"],
      ["Status", statusCell],
      ["User", (request) => request.login_name],
      [
        "Statement",
        (request) => element("code", { title: request.command ?? "" }, request.command),
        "statement",
      ],
      ["Served by", (request) => box("badges", ...requestFacts(request))],
      ["Submitted", (request) => localTime(request.submit_time), "time"],
      ["Took", (request) => duration(request.total_elapsed_time), "number"],
      ["", actionCell],
    ]);
  }

  function refresh() {
    return showLoaded(list, async () => {
      const all = await api.requests(login.value.trim());
      const requests = all
        .filter((request) => request.label !== api.OWN_LABEL)
        .toSorted((one, other) => Number(one.end_time !== null) - Number(other.end_time !== null));
      const unchanged = JSON.stringify(requests) === shown && list.querySelector("table");
      shown = JSON.stringify(requests);
      return [unchanged || (requests.length > 0 ? table(requests) : emptyState("No requests"))];
    });
  }

  async function keepFresh() {
    await refresh();
    setTimeout(() => list.isConnected && keepFresh(), REFRESH_MILLISECONDS);
  }

  keepFresh();
  return screen(
    "Requests",
    "What is running, and the latest that ended. You see your own, and those of databases that you may watch.",
    [login],
    problem,
    list,
  );
}
