// Browsing a data source, previewing a file or folder, and defining a table over it.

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
  screen,
  select,
  showLoaded,
} from "./dom.js";
import { gridView } from "./grid.js";
import { bytes, count, sqlName, sqlString } from "./text.js";

const MOST_NAMES = 2000;
const PREVIEW_ROWS = 100;
const DATABASE = /^(postgres(ql)?|mysql|mariadb|sqlserver|oracle|odbc|sqlite|trino|jdbc):/i;
const NEW_SOURCE = `-- A local folder must lie under an --allow-dir. For Azure: 'abs://container@account.blob.core.windows.net'.
CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'file:///srv/lake');`;

/**
 * A table's name from the last plain name in a location.
 * @param {string} location
 * @param {string} fallback
 */
function suggestedName(location, fallback) {
  const last = location.split("/").findLast((name) => name && !/[*=]/.test(name)) ?? fallback;
  return last.replace(/\..*/, "").replace(/[^\p{L}\p{N}]+/gu, "_") || fallback;
}

/**
 * @param {Frame} frame
 * @param {string} source
 * @param {string} location
 */
function draftView(frame, source, location) {
  const preview = box("card preview", emptyState("Reading…"));
  const definition = box("");
  const name = element("input", {
    ariaLabel: "Table name",
    value: suggestedName(location, source),
    onchange: () => draft(),
  });
  const where = element("input", {
    ariaLabel: "Location",
    className: "grow",
    value: location,
    title: "A file, a folder or a pattern such as sales/*.csv. Add /** to read subfolders.",
    onchange: () => read(),
  });

  /** @param {string} script */
  function scriptView(script) {
    const outcome = box("");
    const table = sqlName(name.value);
    const create = button(
      "Create the table",
      async () => {
        create.disabled = true;
        try {
          await frame.changed((await api.run(script)).state);
          const query = () => frame.edit(`SELECT TOP 100 * FROM ${table};`, true);
          fill(
            outcome,
            box("success", "The table was created. ", button("Query it", query, "link")),
          );
        } catch (failure) {
          create.disabled = false;
          fill(outcome, errorBox(failure));
        }
      },
      "primary",
    );
    const edit = button("Open in the editor", () => frame.edit(script));
    return [element("pre", { className: "card" }, script), box("controls", create, edit), outcome];
  }

  function draft() {
    return showLoaded(definition, async () => {
      const values = [source, where.value, sqlName(name.value)].map(sqlString).join(", ");
      return scriptView(
        String((await api.run(`EXEC sp_draft_external_table ${values}`)).results[0].rows[0][0]),
      );
    });
  }

  function read() {
    fill(definition);
    showLoaded(preview, async () => {
      const files = `OPENROWSET(BULK ${sqlString(where.value)}, DATA_SOURCE = ${sqlString(source)})`;
      const { results, messages } = await api.run(
        `SELECT TOP ${PREVIEW_ROWS} * FROM ${files} AS preview`,
      );
      draft();
      return [...messages.map((message) => box("notice", message.text)), gridView(results[0])];
    });
  }

  read();
  const fields = box(
    "controls",
    element("label", {}, "Table", name),
    element("label", { className: "grow" }, "Location", where),
  );
  return box("draft", fields, preview, definition);
}

/**
 * @param {Frame} frame
 * @param {string} source
 */
function browser(frame, source) {
  const folder = box("card folder");
  const chosen = box(
    "chosen",
    emptyState(
      "Pick a file, or use a whole folder",
      "Sluice detects the format, the columns and their types.",
    ),
  );
  /** @param {string} location */
  const choose = (location) => fill(chosen, draftView(frame, source, location));

  /** @param {string[]} path */
  function open(path) {
    const crumbs = box(
      "crumbs",
      ...[source, ...path].flatMap((name, depth) => [
        button(name, () => open(path.slice(0, depth)), "link"),
        "/",
      ]),
    );
    showLoaded(folder, async () => {
      const listing = api.run(
        `EXEC sp_list_files ${sqlString(source)}, ${sqlString(path.join("/"))}`,
        MOST_NAMES,
      );
      const [result] = (await listing).results;
      const entries = api.named(result).map((entry) => {
        const inside = [...path, String(entry.name)];
        const isFolder = entry.is_folder === "1";
        return element(
          "button",
          {
            type: "button",
            className: isFolder ? "entry is-folder" : "entry",
            onclick: () => (isFolder ? open(inside) : choose(inside.join("/"))),
          },
          label("name", entry.name),
          label("type", entry.bytes === null ? "folder" : bytes(entry.bytes)),
        );
      });
      return [
        crumbs,
        box(
          "entries",
          ...entries,
          entries.length === 0 && emptyState("The folder is empty"),
          result.cut && emptyState(`Only the first ${count(MOST_NAMES)} names`),
        ),
        button("Use this folder", () => choose(`${path.join("/")}/`)),
      ];
    });
  }

  open([]);
  return box("browser", folder, chosen);
}

/**
 * @param {Frame} frame
 * @param {string} source
 */
function databaseAdvice(frame, source) {
  const script = `-- LOCATION is 'database.schema', or 'database' where the source has no schemas.
CREATE EXTERNAL SCHEMA ${sqlName(source)} WITH (DATA_SOURCE = ${sqlName(source)}, LOCATION = 'database.schema');`;
  const write = button("Write the statement", () => frame.edit(script), "link");
  return box(
    "card",
    emptyState(
      "This source is a database",
      "An external schema adds all its tables at once. ",
      write,
    ),
  );
}

/** @param {Frame} frame */
export function addTableScreen(frame) {
  const picker = box("");
  const content = box("");
  showLoaded(content, async () => {
    const sources = await api.lookUp(
      "SELECT name, location FROM sys.external_data_sources ORDER BY name",
    );
    if (sources.length === 0) {
      return [
        box(
          "card",
          emptyState(
            "No data source to browse",
            "Create one first, or ask for the permission to read one.",
          ),
        ),
      ];
    }
    /** @param {api.Row} source */
    const isDatabase = (source) => DATABASE.test(String(source.location));
    sources.sort((one, other) => Number(isDatabase(one)) - Number(isDatabase(other)));
    /** @param {api.Row} source */
    const view = (source) =>
      (isDatabase(source) ? databaseAdvice : browser)(frame, String(source.name));
    /** @type {[string, string][]} */
    const choices = sources.map((source, index) => [String(index), String(source.name)]);
    fill(
      picker,
      select("Data source", choices, (index) => fill(content, view(sources[Number(index)]))),
    );
    return [view(sources[0])];
  });
  const newSource = button("New data source…", () => frame.edit(NEW_SOURCE));
  return screen(
    "Add a table",
    "Browse a data source, preview its files and get their definition.",
    [picker, newSource],
    content,
  );
}
