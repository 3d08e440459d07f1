export const find = (selector) => document.querySelector(selector);

/** Children that are strings become text nodes: nothing on this page is ever parsed as HTML. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** What is between backticks is code, and all else is as written. */
export const withCode = (text) => text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? element("code", {}, part) : part)).filter(Boolean);

export const fromTemplate = (selector) => find(selector).content.firstElementChild.cloneNode(true);

/** Unchanged text is left alone, so that a caret or a selection in it survives. */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
  return node;
}

/** Makes `wanted` the children of `parent`. Moving a node takes the focus from it, so that one never moves. */
export function arrange(parent, wanted) {
  const kept = new Set(wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of kept) {
    if (child === next || child.contains(document.activeElement)) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** Gives a function that shows items in `parent`. An item keeps its node for as long as it keeps its key. */
export function keyed(parent, keyOf, make, update = () => {}) {
  let nodes = new Map();
  return (items) => {
    nodes = new Map(items.map((item) => [keyOf(item), nodes.get(keyOf(item)) ?? make(item)]));
    for (const item of items) update(nodes.get(keyOf(item)), item);
    arrange(parent, nodes.values());
  };
}
