// Values as people read them, and as SQL needs them.

/** @param {string} text */
export function sqlString(text) {
  return `N'${text.replaceAll("'", "''")}'`;
}

/**
 * Always in brackets, since any word may be reserved.
 * @param {string[]} parts
 */
export function sqlName(...parts) {
  return parts.map((part) => `[${part.replaceAll("]", "]]")}]`).join(".");
}

/** @param {number | string | null} value */
export function count(value) {
  return value === null ? "" : Number(value).toLocaleString("en-US");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number | string} value */
export function bytes(value) {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(Number(value), 1)) / 10), units.length - 1);
  return `${(Number(value) / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

/** @param {number | string | null} milliseconds */
export function duration(milliseconds) {
  const seconds = Number(milliseconds) / 1000;
  if (seconds < 1) {
    return `${Number(milliseconds)} ms`;
  }
  return seconds < 60
    ? `${seconds.toFixed(1)} s`
    : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

/**
 * A time of the gateway's, which is in UTC, in the reader's zone.
 * @param {string | null} time
 */
export function localTime(time) {
  return time === null
    ? ""
    : new Date(`${time.replace(" ", "T").slice(0, 19)}Z`).toLocaleString(undefined, {
        dateStyle: "medium",
        timeStyle: "medium",
      });
}
