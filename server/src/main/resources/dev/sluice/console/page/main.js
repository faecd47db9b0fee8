// Signs the user in, and frames the screens.

import { addTableScreen } from "./add-table.js";
import * as api from "./api.js";
import { box, button, element, errorBox, fill, label, select } from "./dom.js";
import { queryScreen } from "./query.js";
import { rejectsScreen } from "./rejects.js";
import { requestsScreen } from "./requests.js";
import { sqlName } from "./text.js";
import { viewsScreen } from "./views.js";

/**
 * What a screen may ask of the frame.
 * @typedef {object} Frame
 * @property {() => api.State} state
 * @property {(sql: string, run?: boolean) => void} edit puts SQL into the editor, and shows it
 * @property {(state: api.State) => Promise<void>} changed call it when objects may have changed
 */

function logo() {
  return box("logo", element("img", { src: "icon.svg", alt: "" }), "Sluice");
}

/** @param {string} reason why the last session ended, or empty */
function showSignIn(reason) {
  const user = element("input", { name: "user", autocomplete: "username" });
  const secret = element("input", {
    name: "password",
    type: "password",
    autocomplete: "current-password",
    required: true,
  });
  const problem = box("", reason && errorBox(reason));
  const submit = element("button", { className: "primary" }, "Sign in");
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      showConsole(await api.signIn(user.value.trim(), secret.value));
    } catch (failure) {
      fill(problem, errorBox(failure));
      submit.disabled = false;
      secret.select();
    }
  };
  window.onhashchange = null;
  fill(
    document.body,
    element(
      "form",
      { className: "sign-in", onsubmit },
      logo(),
      element("label", {}, "User", user),
      element("label", {}, "Password", secret),
      problem,
      submit,
      element(
        "p",
        {},
        "To use an access token, leave the user empty and paste it as the password.",
      ),
    ),
  );
  user.focus();
}

/** @param {api.State} first */
function showConsole(first) {
  let state = first;
  const content = element("main", {});
  const databases = box("");
  const problem = box("banner");
  /** @type {Frame} */
  const frame = {
    state: () => state,
    edit(sql, run = false) {
      location.hash = "query";
      showScreen();
      query.add(sql, run);
    },
    async changed(latest) {
      state = latest;
      await Promise.all([query.loadCatalog(), listDatabases().catch(report)]);
    },
  };
  const query = queryScreen(frame);
  /** @type {[hash: string, title: string, make: (frame: Frame, subject: string) => HTMLElement][]} */
  const screens = [
    ["query", "Query", () => query.element],
    ["requests", "Requests", requestsScreen],
    ["views", "Views", viewsScreen],
    ["rejects", "Rejected rows", rejectsScreen],
    ["add", "Add a table", addTableScreen],
  ];
  const links = screens.map(([hash, title]) => element("a", { href: `#${hash}` }, title));

  /** @param {unknown} failure */
  function report(failure) {
    fill(problem, errorBox(failure));
  }

  function showScreen() {
    const [wanted, subject = ""] = location.hash.slice(1).split("/");
    const index = Math.max(
      0,
      screens.findIndex(([hash]) => hash === wanted),
    );
    links.forEach((link, each) => {
      link.ariaCurrent = each === index ? "page" : null;
    });
    document.title = `${screens[index][1]} · Sluice`;
    const shown = screens[index][2](frame, subject);
    if (!shown.isConnected) {
      fill(content, shown);
    }
    fill(problem);
  }

  async function listDatabases() {
    const rows = await api.lookUp("SELECT name FROM sys.databases ORDER BY name");
    const list = select(
      "Database",
      rows.map((row) => [String(row.name), String(row.name)]),
      (name) =>
        api
          .run(`USE ${sqlName(name)}`)
          .then((outcome) => frame.changed(outcome.state))
          .then(showScreen, (failure) => {
            list.value = state.database;
            report(failure);
          }),
    );
    list.value = state.database;
    fill(databases, list);
  }

  fill(
    document.body,
    element(
      "header",
      {},
      logo(),
      element("nav", {}, ...links),
      databases,
      label("user", state.user),
      button("Sign out", () => api.signOut().catch(() => {}), "quiet"),
    ),
    problem,
    content,
  );
  window.onhashchange = showScreen;
  showScreen();
  frame.changed(state);
}

api.session.addEventListener("signed-out", (event) =>
  showSignIn(/** @type {CustomEvent<string>} */ (event).detail),
);
const resumed = await api.resume();
if (resumed) {
  showConsole(resumed);
} else if (!document.querySelector("form")) {
  showSignIn("");
}
