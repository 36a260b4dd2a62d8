// Scrolls a list, a tree or the graph to what has been chosen in it. It does so once for each choice,
// and leaves the page around it where it is.

/** Each chosen item, with the size of its drawing when it was shown. @type {WeakMap<Element, unknown>} */
let shown = new WeakMap();

/**
 * How far to scroll along one axis: not at all if the item is in sight, or else to centre it.
 * @param {number} start Of the item, from the start of what is in sight.
 * @param {number} size
 * @param {number} room
 */
function distance(start, size, room) {
  return start >= 0 && start + size <= room ? 0 : start - Math.max(0, room - size) / 2;
}

export function showChosen() {
  const before = shown;
  shown = new WeakMap();
  for (const item of document.querySelectorAll(":is(.list, .tree) [aria-current], .node.chosen")) {
    const size = item.closest("svg")?.getAttribute("viewBox") ?? "";
    const box = item.closest(".list, .rows, .canvas");
    shown.set(item, size);
    if (!box || before.get(item) === size) continue;
    const [inner, outer] = [item.getBoundingClientRect(), box.getBoundingClientRect()];
    box.scrollBy(
      distance(inner.left - outer.left, inner.width, box.clientWidth),
      distance(inner.top - outer.top, inner.height, box.clientHeight),
    );
  }
}
