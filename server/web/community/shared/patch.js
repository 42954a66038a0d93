// A minimal DOM diff, for pages that render again whenever the server pushes an update.

/** @import { Child } from "../../lib/dom.js" */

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
    else if (node.nodeName !== "BUTTON" && old.cloneNode().isEqualNode(node.cloneNode()))
      patch(old, ...node.childNodes);
    else old.replaceWith(node);
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}
