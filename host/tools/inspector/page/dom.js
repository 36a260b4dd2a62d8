// Views describe their elements with h(), and patch() makes the page match. Elements that are still
// described stay, and so do the focus, the scroll position and what is being typed. A string always
// becomes a text node, so nothing from the host is ever read as markup.

/**
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Props
 * @typedef {{ tag: string, props: Props, children: (Shape | string)[] }} Shape
 * @typedef {Shape | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Content
 * @typedef {HTMLInputElement | HTMLTextAreaElement} Field
 */

/** @type {WeakMap<Node, Shape>} */
const shapes = new WeakMap();

/**
 * `key` tells siblings apart, `on...` are handlers, and the other props are attributes.
 * @param {string} selector A tag with its classes, as "li.row".
 * @param {Props} [props]
 * @param {Content[]} content
 * @returns {Shape}
 */
export function h(selector, props = {}, ...content) {
  const [tag, ...classes] = selector.split(".");
  const children = content
    .flat(2)
    .filter((child) => child !== false && child !== null && child !== undefined)
    .map((child) => (typeof child === "object" ? child : String(child)));
  const names = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || undefined }, children };
}

/**
 * An `oninput` that keeps what is typed from refreshes, until revert().
 * @param {{ target: Field }} event
 */
export function keepDraft({ target }) {
  target.dataset.edited = "";
}

/** @param {Field} field */
export function hasDraft(field) {
  return "edited" in field.dataset;
}

/**
 * Drops what was typed, and shows the value that the view has. The caret stays, and so does a
 * selection of all, which the next key is to replace.
 * @param {Field} field
 */
export function revert(field) {
  delete field.dataset.edited;
  const { value, selectionStart: start, selectionEnd: end } = field;
  const wanted = String(shapes.get(field)?.props.value ?? "");
  if (value === wanted) return;
  field.value = wanted;
  if (field === document.activeElement && start !== null)
    field.setSelectionRange(start, end === value.length && !start ? wanted.length : end);
}

/**
 * @param {Element} element
 * @param {Shape} shape
 */
function update(element, shape) {
  const { props } = shape;
  const before = shapes.get(element)?.props ?? {};
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  shapes.set(element, shape);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name === "key" || (name === "value" && isField) || value === before[name]) continue;
    if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
    else if (value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  patch(element, shape.children);

  if (element instanceof HTMLSelectElement) {
    if (element.value !== props.value) element.value = String(props.value);
  } else if (element instanceof HTMLInputElement && element.type === "checkbox") {
    element.checked = Boolean(props.checked);
  } else if (isField && "value" in props && !hasDraft(element)) {
    revert(element);
  }
}

/** @param {Shape | string | undefined} shape */
function kindOf(shape) {
  if (typeof shape !== "object") return "";
  return `${shape.tag} ${shape.props.key ?? String(shape.props.class).split(" ")[0]}`;
}

/**
 * @param {Element} parent
 * @param {Shape | string} shape
 */
function create(parent, shape) {
  if (typeof shape === "string") return document.createTextNode(shape);
  return shape.tag === "svg" || parent instanceof SVGElement
    ? document.createElementNS("http://www.w3.org/2000/svg", shape.tag)
    : document.createElement(shape.tag);
}

/**
 * @param {Element} parent
 * @param {(Shape | string)[]} children
 */
export function patch(parent, children) {
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const node of [...parent.childNodes].reverse()) {
    const kind = kindOf(shapes.get(node));
    if (!unused.get(kind)?.push(node)) unused.set(kind, [node]);
  }
  const nodes = children.map((shape) => unused.get(kindOf(shape))?.pop() ?? create(parent, shape));
  for (const node of [...unused.values()].flat()) node.remove();

  let next = parent.firstChild;
  nodes.forEach((node, i) => {
    const shape = children[i];
    // To be moved would take the focus from it, so the others move round it.
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof shape !== "string") update(/** @type {Element} */ (node), shape);
    else if (node.nodeValue !== shape) node.nodeValue = shape;
  });
}
