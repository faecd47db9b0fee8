// The tree of the current database's tables, with its search.

import { lookUp } from "./api.js";
import { box, button, element, emptyState, fill, label, showLoaded } from "./dom.js";
import { count, sqlName } from "./text.js";

/** @typedef {{schema: string, name: string, kind: string, columns: {name: string, type: string}[]}} Table */

const MOST_SHOWN = 500;
const COLUMNS = `
SELECT s.name AS schema_name, o.name AS table_name, c.name AS column_name, y.name AS type_name,
  CASE WHEN o.type = 'V' THEN 'view' WHEN t.is_external = 1 THEN 'external' ELSE 'local' END AS kind
FROM sys.columns c JOIN sys.objects o ON o.object_id = c.object_id JOIN sys.schemas s ON s.schema_id = o.schema_id
  JOIN sys.types y ON y.user_type_id = c.user_type_id LEFT JOIN sys.tables t ON t.object_id = o.object_id
ORDER BY s.name, o.name, c.column_id`.trim();

async function loadTables() {
  /** @type {Table[]} */
  const tables = [];
  for (const row of await lookUp(COLUMNS)) {
    const [schema, name] = [String(row.schema_name), String(row.table_name)];
    if (tables.at(-1)?.schema !== schema || tables.at(-1)?.name !== name) {
      tables.push({ schema, name, kind: String(row.kind), columns: [] });
    }
    tables.at(-1)?.columns.push({ name: String(row.column_name), type: String(row.type_name) });
  }
  return tables;
}

/**
 * @param {(text: string) => void} insert puts text at the editor's cursor
 * @param {(sql: string) => void} run
 */
export function catalogTree(insert, run) {
  /** @type {Table[]} */
  let tables = [];
  const tree = box("tree");
  const search = element("input", {
    type: "search",
    placeholder: "Search the catalog",
    ariaLabel: "Search tables and columns",
    oninput: () => fill(tree, ...branches()),
  });

  /** @param {string} name */
  function matches(name) {
    return name.toLowerCase().includes(search.value.trim().toLowerCase());
  }

  /** @param {Table} table */
  function tableBranch(table) {
    const byName = matches(`${table.schema}.${table.name}`);
    const columns = box("columns");
    const preview = () => run(`SELECT TOP 100 * FROM ${sqlName(table.schema, table.name)};`);
    const showColumns = () =>
      fill(
        columns,
        button("Show the first rows", preview, "link"),
        ...table.columns
          .filter((column) => byName || matches(column.name))
          .map((column) =>
            element(
              "button",
              { type: "button", className: "column", onclick: () => insert(sqlName(column.name)) },
              label("name", column.name),
              label("type", column.type),
            ),
          ),
      );
    return element(
      "details",
      { ontoggle: showColumns, open: !byName },
      element(
        "summary",
        { title: table.name },
        label("name", table.name),
        label(`kind ${table.kind}`, table.kind),
      ),
      columns,
    );
  }

  function branches() {
    if (tables.length === 0) {
      const add = element("a", { href: "#add" }, "Add a table");
      return [emptyState("No tables to show", add, ", or ask to be granted one.")];
    }
    const found = tables.filter(
      (table) =>
        matches(`${table.schema}.${table.name}`) ||
        table.columns.some((column) => matches(column.name)),
    );
    const schemas = Map.groupBy(found.slice(0, MOST_SHOWN), (table) => table.schema);
    return [
      ...[...schemas].map(([schema, own]) =>
        element(
          "details",
          { className: "schema", open: true },
          element("summary", {}, label("name", schema), label("type", count(own.length))),
          ...own.map(tableBranch),
        ),
      ),
      found.length === 0 && emptyState("Nothing matches"),
      found.length > MOST_SHOWN &&
        emptyState(`${count(found.length - MOST_SHOWN)} more`, "Search to find them."),
    ];
  }

  const load = () =>
    showLoaded(tree, async () => {
      tables = await loadTables();
      return branches();
    });
  const reload = Object.assign(button("↻", load, "quiet"), {
    title: "Reload",
    ariaLabel: "Reload the tables",
  });
  return {
    element: element("aside", {}, box("search", search, reload), tree),
    load,
    tables: () => tables,
  };
}
