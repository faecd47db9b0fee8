// The calls to the gateway. Each tab has a session of its own.

/** @typedef {{user: string, database: string, session: string, version: string}} State */
/** @typedef {{name: string, type: string, numeric: boolean}} Column */
/** @typedef {{columns: Column[], rows: (string | null)[][], cut: boolean}} Result */
/** @typedef {{running: true, percent: number, bytesFetched: number}} Progress */
/** @typedef {Record<string, string | null>} Row */
/**
 * @typedef {object} Outcome
 * @property {undefined} running
 * @property {Result[]} results
 * @property {{text: string, notice: boolean}[]} messages
 * @property {{number: number, message: string, line?: number, column?: number}} [error]
 * @property {boolean} [changes] whether a statement gave no rows, and so may have changed objects
 * @property {number} milliseconds
 * @property {State} state
 */

/** Marks the console's own statements, which the list of requests leaves out. */
export const OWN_LABEL = "sluice console";

/** Tells of "signed-out", with the reason as the event's detail. */
export const session = new EventTarget();

const TOKEN = "sluice-token";
const MOST_ROWS = 100000;

/**
 * @param {string} action
 * @param {object} body
 * @returns {Promise<any>}
 */
async function call(action, body = {}) {
  const reply = await fetch(`api/${action}`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}`,
    },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("The gateway does not answer. Check that it is running.");
  });
  if (reply.ok) {
    return reply.json();
  }
  const isOurs = reply.headers.get("Content-Type") === "application/json";
  const message = isOurs ? (await reply.json()).message : await reply.text();
  if (reply.status === 401 && action !== "login") {
    forgetSession(message);
  }
  throw new Error(message);
}

/** @param {string} reason */
function forgetSession(reason) {
  if (sessionStorage.getItem(TOKEN) !== null) {
    sessionStorage.removeItem(TOKEN);
    session.dispatchEvent(new CustomEvent("signed-out", { detail: reason }));
  }
}

/**
 * @param {string} user empty if the secret is an access token
 * @param {string} secret
 * @returns {Promise<State>}
 */
export async function signIn(user, secret) {
  const state = await call("login", { user, secret });
  sessionStorage.setItem(TOKEN, state.token);
  return state;
}

/** @returns {Promise<State | null>} the session that the tab had before it was reloaded */
export async function resume() {
  return sessionStorage.getItem(TOKEN) === null ? null : call("state").catch(() => null);
}

export async function signOut() {
  await call("logout").finally(() => forgetSession(""));
}

/**
 * @param {string} login empty for everyone whose requests the user may see
 * @returns {Promise<Row[]>}
 */
export async function requests(login) {
  return (await call("requests", { login })).requests;
}

/**
 * Starts a script.
 * @param {string} sql
 * @param {number} rows the most of each result
 * @param {(progress: Progress) => void} onProgress
 */
export function start(sql, rows, onProgress = () => {}) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  let cancelled = false;
  const outcome = (async () => {
    /** @type {Progress | Outcome} */
    let reply = await call("run", { id, sql, rows });
    while (reply.running) {
      onProgress(reply);
      if (cancelled) {
        // The first cancel may have overtaken the script.
        await call("cancel", { id });
      }
      reply = await call("poll", { id });
    }
    return reply;
  })();
  const cancel = () => {
    cancelled = true;
    // If the link is down, the outcome says so.
    call("cancel", { id }).catch(() => {});
  };
  return { outcome, cancel };
}

/**
 * Runs a script to its end, and throws its error.
 * @param {string} sql
 */
export async function run(sql, rows = MOST_ROWS) {
  const outcome = await start(sql, rows).outcome;
  if (outcome.error) {
    throw new Error(outcome.error.message);
  }
  return outcome;
}

/**
 * The rows of one of the console's own queries.
 * @param {string} query
 */
export async function lookUp(query) {
  return named((await run(`${query} OPTION (LABEL = '${OWN_LABEL}')`)).results[0]);
}

/**
 * @param {Result} result
 * @returns {Row[]}
 */
export function named(result) {
  return result.rows.map((row) =>
    Object.fromEntries(result.columns.map((column, index) => [column.name, row[index]])),
  );
}
