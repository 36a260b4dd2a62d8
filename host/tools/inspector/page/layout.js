// Places a graph in columns, each node to the right of all that it requires.

/**
 * @typedef {object} Place A node, or a point where a long edge passes a column.
 * @property {number} column
 * @property {number} x Its left side.
 * @property {number} y Its middle.
 * @property {number} width
 * @property {number} height
 * @property {Place[]} neighbours
 */

const NODE_HEIGHT = 28;
const ROW_GAP = 16;
const LEAST_COLUMN_GAP = 40;
const MOST_COLUMN_GAP = 110;
const MARGIN = 8;
const SWEEPS = 24;

/**
 * For each node, all that it reaches. Manifests that are broken may form a ring.
 * @param {Map<string, string[]>} edges
 * @param {string} start
 */
export function reach(edges, start) {
  const found = new Set(edges.get(start));
  for (const name of found) for (const next of edges.get(name) ?? []) found.add(next);
  return found;
}

/**
 * Without the edges that follow from others, or lie in a ring.
 * @param {Map<string, string[]>} edges
 */
function reduce(edges) {
  const reached = new Map([...edges.keys()].map((name) => [name, reach(edges, name)]));
  const reaches = (/** @type {string} */ from, /** @type {string} */ to) => reached.get(from)?.has(to);
  return new Map(
    [...edges].map(([name, all]) => {
      const forward = all.filter((to) => !reaches(to, name));
      return [name, forward.filter((to) => !forward.some((by) => reaches(by, to) && !reaches(to, by)))];
    }),
  );
}

/**
 * Moves each place of a column as near to its neighbours as the others let it.
 * @param {Place[]} column
 * @param {(place: Place) => Place[]} neighboursOf
 */
function relax(column, neighboursOf) {
  const mean = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a + b) / numbers.length;
  const wishes = column.filter((place) => place.neighbours.length).map((place) => {
    const others = neighboursOf(place);
    return { place, y: others.length ? mean(others.map((other) => other.y)) : place.y };
  });
  wishes.sort((a, b) => a.y - b.y);
  for (const place of column) if (!place.neighbours.length) wishes.push({ place, y: wishes.at(-1)?.y ?? 0 });
  // Places that would overlap move as one block, to the mean of their wishes.
  /** @type {{ tops: number[], places: Place[] }[]} */
  const blocks = [];
  let above = 0;
  for (const { place, y } of wishes) {
    const block = { tops: [y - above - place.height / 2], places: [place] };
    place.y = above + place.height / 2;
    above += place.height + ROW_GAP;
    for (let last; (last = blocks.at(-1)) && mean(last.tops) > mean(block.tops); blocks.pop()) {
      block.tops.push(...last.tops);
      block.places.push(...last.places);
    }
    blocks.push(block);
  }
  for (const { tops, places } of blocks) for (const place of places) place.y += mean(tops);
}

/**
 * @param {Map<string, string[]>} requires Of each node, among the nodes.
 * @param {(name: string) => number} widthOf
 * @param {number} room The width that it should fill.
 */
export function layOut(requires, widthOf, room) {
  const edges = reduce(requires);
  /** @type {Place[][]} */
  const columns = [];
  /** @type {Map<string, Place>} */
  const nodes = new Map();
  /** @type {{ from: string, to: string, way: Place[] }[]} */
  const routes = [];
  /** Long edges to one node share their points, which are kept here by column. @type {Map<string, Place[]>} */
  const trunks = new Map();

  /** @type {(column: number, width: number, height: number) => Place} */
  const add = (column, width, height) => {
    const place = { column, x: 0, y: 0, width, height, neighbours: [] };
    (columns[column] ??= []).push(place);
    return place;
  };
  /** @type {(name: string) => Place} */
  const nodeOf = (name) => {
    const known = nodes.get(name);
    if (known) return known;
    const required = edges.get(name) ?? [];
    const node = add(Math.max(0, ...required.map((to) => nodeOf(to).column + 1)), widthOf(name), NODE_HEIGHT);
    nodes.set(name, node);
    for (const to of required) {
      const way = [node];
      const trunk = trunks.get(to) ?? [];
      trunks.set(to, trunk);
      for (let column = node.column - 1; column > nodeOf(to).column; column--)
        way.push((trunk[column] ??= add(column, 0, 0)));
      way.push(nodeOf(to));
      way.slice(1).forEach((place, i) => {
        place.neighbours.push(way[i]);
        way[i].neighbours.push(place);
      });
      routes.push({ from: name, to, way });
    }
    return node;
  };
  for (const name of edges.keys()) nodeOf(name);

  for (const column of columns) relax(column, () => []);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const side = sweep < SWEEPS - 4 ? (sweep % 2) * 2 - 1 : 0;
    for (const column of side > 0 ? [...columns].reverse() : columns)
      relax(column, (place) => place.neighbours.filter((other) => other.column !== place.column - side));
  }

  const places = columns.flat();
  const top = Math.min(...places.map((place) => place.y - place.height / 2)) - MARGIN;
  const widths = columns.map((column) => Math.max(...column.map((place) => place.width)));
  const spare = widths.reduce((left, width) => left - width, room - MARGIN - LEAST_COLUMN_GAP);
  const gap = Math.min(Math.max(Math.floor(spare / (columns.length - 1)) || 0, LEAST_COLUMN_GAP), MOST_COLUMN_GAP);
  let x = MARGIN;
  columns.forEach((column, i) => {
    for (const place of column) Object.assign(place, { x, width: widths[i], y: place.y - top });
    x += widths[i] + gap;
  });
  const height = Math.max(0, ...places.map((place) => place.y + place.height / 2)) + MARGIN;
  return { nodes, routes, width: x - gap + LEAST_COLUMN_GAP, height };
}
