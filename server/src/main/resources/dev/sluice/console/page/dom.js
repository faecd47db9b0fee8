// Builds the page. Strings become text nodes, and nothing here parses HTML, so data stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export function box(className, ...children) {
  return element("div", { className }, ...children);
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export function label(className, ...children) {
  return element("span", { className }, ...children);
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 */
export function button(text, onclick, className = "") {
  return element("button", { type: "button", className, onclick }, text);
}

/**
 * @param {string} name what a screen reader calls it
 * @param {[value: string, text: string][]} choices
 * @param {(value: string) => unknown} onChange
 */
export function select(name, choices, onChange) {
  const list = element(
    "select",
    { ariaLabel: name, title: name, onchange: () => onChange(list.value) },
    ...choices.map(([value, text]) => element("option", { value }, text)),
  );
  return list;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  fill(made, ...children);
  return made;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(
    ...children.filter((child) => typeof child === "string" || child instanceof Node),
  );
}

/** @param {number | null} percent null while it is unknown */
export function progressBar(percent) {
  return element("progress", percent === null ? {} : { max: 100, value: percent });
}

/**
 * @param {string} title
 * @param {Child[]} advice
 */
export function emptyState(title, ...advice) {
  return box("empty", element("strong", {}, title), element("p", {}, ...advice));
}

/** @param {unknown} failure */
export function errorBox(failure) {
  const message = failure instanceof Error ? failure.message : String(failure);
  return element("div", { className: "error", role: "alert" }, message);
}

/**
 * Fills a place with what is loaded, or with why it could not be. A later call wins over an earlier.
 * @param {HTMLElement} place
 * @param {() => Promise<Child[]>} load
 */
export async function showLoaded(place, load) {
  const turn = String(Number(place.dataset.turn ?? 0) + 1);
  place.dataset.turn = turn;
  place.ariaBusy = "true";
  const content = await load().catch((failure) => [errorBox(failure)]);
  if (place.dataset.turn === turn) {
    place.ariaBusy = "false";
    // Putting a node back would lose its selection and focus.
    if (content.length !== 1 || content[0] !== place.firstChild) {
      fill(place, ...content);
    }
  }
}

/**
 * A table of records.
 * @template Row
 * @param {Row[]} rows
 * @param {[heading: string, cell: (row: Row) => Child, className?: string][]} columns
 */
export function recordTable(rows, columns) {
  return element(
    "table",
    { className: "records" },
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        ...columns.map(([text, , className = ""]) => element("th", { className }, text)),
      ),
    ),
    element(
      "tbody",
      {},
      ...rows.map((row) =>
        element(
          "tr",
          {},
          ...columns.map(([, cell, className = ""]) => element("td", { className }, cell(row))),
        ),
      ),
    ),
  );
}

/**
 * The frame of every screen but the query's.
 * @param {string} title
 * @param {string} summary
 * @param {Child[]} controls
 * @param {Child[]} content
 */
export function screen(title, summary, controls, ...content) {
  return box(
    "screen",
    box(
      "screen-head",
      box("", element("h1", {}, title), element("p", {}, summary)),
      box("controls", ...controls),
    ),
    ...content,
  );
}
