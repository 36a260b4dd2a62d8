// All that says where the page is, such as the view and the chosen actor, is in the fragment of its
// address. So is the token, which a browser never sends from there.

/** @typedef {Record<string, string | number | undefined>} Changes An empty value drops its key. */

/** @param {string} key */
export function at(key) {
  return new URLSearchParams(location.hash.slice(1)).get(key) ?? "";
}

/**
 * This address, with changes.
 * @param {Changes} changes
 */
export function hrefWith(changes) {
  const parts = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(changes)) {
    if (value) parts.set(key, String(value));
    else parts.delete(key);
  }
  return `#${parts}`;
}

/** @param {Changes} changes */
export function go(changes) {
  location.hash = hrefWith(changes);
}

/**
 * The same, without a step for the Back button: for text as it is typed.
 * @param {Changes} changes
 */
export function amend(changes) {
  location.replace(hrefWith(changes));
}
