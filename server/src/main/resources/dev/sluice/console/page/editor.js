// The SQL editor: Ace, with the catalog's names among its completions.

/** @import { Ace } from "ace-builds" */
/** @import { Table } from "./catalog.js" */

import { lookUp } from "./api.js";
import { box } from "./dom.js";
import { sqlName } from "./text.js";

/** @type {typeof import("ace-builds")} */
const ace = Reflect.get(window, "ace");

// The page's policy forbids the inline styles that Ace would otherwise add.
ace.config.set("useStrictCSP", true);

/** @param {string} name */
function spelled(name) {
  return /^[a-z_]\w*$/i.test(name) ? name : sqlName(name);
}

/**
 * Every table, and the columns of those that the text names.
 * @param {Table[]} tables
 * @param {string} text
 * @param {boolean} afterDot
 * @returns {Ace.Completion[]}
 */
function completions(tables, text, afterDot) {
  const lowered = text.toLowerCase();
  return tables.flatMap((table) => [
    {
      caption: table.name,
      value: (afterDot || table.schema === "dbo" ? [table.name] : [table.schema, table.name])
        .map(spelled)
        .join("."),
      meta: table.kind === "view" ? "view" : "table",
      score: 1000,
    },
    ...(lowered.includes(table.name.toLowerCase()) ? table.columns : []).map((column) => ({
      caption: column.name,
      value: spelled(column.name),
      meta: column.type,
      score: 2000,
    })),
  ]);
}

/**
 * Ace's keywords, without SQL Server's own procedures and options, and Sluice's functions.
 * @returns {Ace.Completer}
 */
function languageCompleter() {
  /** @type {Ace.Completion[]} */
  let functions = [];
  lookUp("SELECT FUNCTION_NAME FROM sys.jdbc_functions").then(
    (rows) => {
      functions = rows.map((row) => ({ value: String(row.FUNCTION_NAME), meta: "function" }));
    },
    // The catalog, which is loaded at the same time, reports the failure.
    () => {},
  );
  /** @type {Ace.Completer} */
  const builtIn = ace.require("ace/ext/language_tools").keyWordCompleter;
  return {
    getCompletions(editor, session, at, prefix, done) {
      builtIn.getCompletions(editor, session, at, prefix, (_failure, words) => {
        const keywords = words.filter(
          (word) => /keyword|type/.test(word.meta ?? "") && !word.value?.includes("_"),
        );
        done(null, [...keywords, ...functions]);
      });
    },
  };
}

/**
 * @param {string} draftKey where the text is kept, so that it outlasts a reload
 * @param {() => Table[]} tables
 * @param {() => void} run
 */
export function sqlEditor(draftKey, tables, run) {
  const element = box("editor");
  const editor = ace.edit(element, {
    mode: "ace/mode/sqlserver",
    value: sessionStorage.getItem(draftKey) ?? "",
    placeholder: "SELECT ...   (Ctrl+Enter runs the selection, or everything)",
    showPrintMargin: false,
    showFoldWidgets: false,
    tabSize: 2,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: "SQL",
    enableBasicAutocompletion: true,
    enableLiveAutocompletion: true,
    liveAutocompletionThreshold: 3,
  });
  editor.renderer.setScrollMargin(8, 8, 0, 0);
  editor.completers = [
    {
      getCompletions(_editor, session, at, prefix, done) {
        const afterDot = session.getLine(at.row)[at.column - prefix.length - 1] === ".";
        done(null, completions(tables(), editor.getValue(), afterDot));
      },
    },
    languageCompleter(),
  ];
  editor.commands.addCommand({
    name: "run",
    bindKey: { win: "Ctrl-Enter", mac: "Command-Enter" },
    exec: run,
  });
  editor.on("change", () => {
    editor.session.clearAnnotations();
    // Browsers may write this storage to disk.
    const maySayASecret = /secret|password|pwd=|sig=/i.test(editor.getValue());
    sessionStorage.setItem(draftKey, maySayASecret ? "" : editor.getValue());
  });

  return {
    element,

    /** The selection or else the whole text, after as many empty lines as keep errors' line numbers right. */
    script() {
      const selected = editor.getSelectedText();
      return selected.trim()
        ? "\n".repeat(editor.getSelectionRange().start.row) + selected
        : editor.getValue();
    },

    /** @param {string} text */
    insert(text) {
      editor.insert(text);
      editor.focus();
    },

    /**
     * Adds a script at the end, and selects it, so that it alone is run next.
     * @param {string} sql
     */
    add(sql) {
      editor.navigateFileEnd();
      editor.session.insert(editor.getCursorPosition(), editor.getValue().trim() ? "\n\n" : "");
      const start = editor.getCursorPosition();
      editor.selection.setRange({ start, end: editor.session.insert(start, sql) });
      editor.renderer.scrollCursorIntoView();
      editor.focus();
    },

    /**
     * @param {number} line from 1
     * @param {string} text
     */
    markError(line, text) {
      editor.session.setAnnotations([{ row: line - 1, column: 0, text, type: "error" }]);
    },
  };
}
