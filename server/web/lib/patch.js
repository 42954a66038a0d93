// A minimal DOM diff, for pages that render again whenever the server pushes an update.

/** @import { Child } from "./dom.js" */

/**
 * Like `setChildren`, but keeps the nodes that have not changed, so that an update loses neither a click nor the focus.
 * Listeners cannot be compared, so a button is kept whole or replaced whole, and two buttons that do different things
 * must differ in their text or an attribute.
 * @param {Node} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  const wanted = children.flatMap((child) => (!child ? [] : typeof child === "string" ? new Text(child) : child));
  for (const [index, node] of wanted.entries()) {
    const old = parent.childNodes[index];
    if (!old) parent.appendChild(node);
    else if (old.isEqualNode(node)) continue;
    else if (!hasSameAttributes(old, node)) old.replaceWith(node);
    else if (node.nodeName !== "BUTTON") patch(old, ...node.childNodes);
    else if (old.textContent !== node.textContent) old.replaceWith(node);
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * Compares two nodes without their children, and without the attributes that the tap guard and the focus keeper add.
 * @param {Node} old
 * @param {Node} wanted
 */
function hasSameAttributes(old, wanted) {
  const copy = old.cloneNode();
  if (copy instanceof Element) {
    copy.removeAttribute("aria-disabled");
    if (copy.getAttribute("tabindex") === "-1") copy.removeAttribute("tabindex");
  }
  return copy.isEqualNode(wanted.cloneNode());
}
