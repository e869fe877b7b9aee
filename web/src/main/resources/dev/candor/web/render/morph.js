// @ts-check
// Swaps for htmx that change only what differs, so that focus, scrolling and open dialogs stay. An
// element with data-keep is left alone for as long as its id is the same.

/** @type {(node: Node) => string} */
const idOf = (node) => (node instanceof Element ? (node.getAttribute("id") ?? "") : "");

/**
 * @param {Node} old
 * @param {Node} fresh of the same kind
 */
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) {
    return;
  }
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-keep")) {
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (value === null) {
        old.removeAttribute(name);
      } else if (value !== old.getAttribute(name)) {
        old.setAttribute(name, value);
      }
    }
    morphChildren(old, fresh);
  }
}

/**
 * Children with an id are paired by that, and the rest by their place.
 *
 * @param {Element} old
 * @param {ParentNode} fresh
 */
function morphChildren(old, fresh) {
  const ids = new Set([...fresh.children].map(idOf));
  [...old.children]
    .filter((child) => idOf(child) && !ids.has(idOf(child)))
    .forEach((child) => {
      child.remove();
    });
  const rest = [...old.childNodes];
  for (const child of [...fresh.childNodes]) {
    const place = idOf(child) ? rest.findIndex((node) => idOf(node) === idOf(child)) : 0;
    const twin = rest[place];
    if (twin?.nodeName === child.nodeName && idOf(twin) === idOf(child)) {
      rest
        .splice(0, place + 1)
        .filter((node) => node !== twin)
        .forEach((node) => {
          node.remove();
        });
      morph(twin, child);
    } else {
      old.insertBefore(child, rest[0] ?? null);
    }
  }
  rest.forEach((node) => {
    node.remove();
  });
}

Reflect.get(window, "htmx").defineExtension("morph", {
  /** @type {(style: string, target: Element, answer: ParentNode) => Element[]} */
  handleSwap(style, target, answer) {
    if (style === "morph-children") {
      morphChildren(target, answer);
    } else if (answer.firstElementChild) {
      morph(target, answer.firstElementChild);
    }
    return [target];
  },
});
