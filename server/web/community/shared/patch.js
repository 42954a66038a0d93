// TODO

/** @import { Child } from "../../lib/dom.js" */

/**
 * As `fill`, but it keeps what has not changed, so that a live screen loses neither a click nor the keyboard's focus.
 * A button is kept whole or not at all, so two that do different things must differ in an attribute.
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
