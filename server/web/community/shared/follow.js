// Follows the lobby or a tournament. The server can send it once and then patches, which are applied here.

/** @import { PatchOperation, ServerMessage } from "protocol" */
/** @import { PageContext } from "../../components/page.js" */

/**
 * Calls `render` after each change until the page is left. The first version is the reply that this resolves with.
 * @template {"lobby" | "tournament"} T
 * @param {PageContext} context
 * @param {{ type: T, tournament?: string, patches: boolean }} request Without patches, changes come sooner.
 * @param {(view: Extract<ServerMessage, { type: T }>) => void} render
 */
export function follow({ connection, signal }, request, render) {
  /** @type {any} The version to which the next patch applies. */
  let view;
  const show = (/** @type {any} */ next) => signal.aborted || render((view = next));
  const send = (/** @type {boolean} */ follow) => connection.request(/** @type {any} */ ({ ...request, follow }));
  async function subscribe() {
    const reply = await send(true);
    if (reply.type === request.type) show(reply);
    return reply;
  }
  connection.subscribe((event) => {
    if (event.type === "connected") subscribe();
    const isOwn = view && view.tournament === (("tournament" in event && event.tournament) || undefined);
    if (isOwn && event.type === request.type) show(event);
    if (isOwn && event.type === "patch") show(patched(view, event.patch));
  }, signal);
  signal.addEventListener("abort", () => send(false));
  return subscribe();
}

/**
 * A copy of `view` with a JSON Patch applied. Paths need no unescaping, because no field has a `/` or a `~` in its name.
 * @param {object} view
 * @param {PatchOperation[]} operations
 */
export function patched(view, operations) {
  const copy = structuredClone(view);
  /** @returns {[any, any]} The object or list that holds what is at `path`, and its key or index there. */
  function locate(/** @type {string} */ path) {
    const keys = path.split("/").slice(1);
    return [keys.slice(0, -1).reduce((/** @type {any} */ parent, key) => parent[key], copy), keys.at(-1)];
  }
  for (const operation of operations) {
    const [parent, key] = locate(operation.path);
    const isList = Array.isArray(parent);
    if (operation.op === "move") parent.splice(key, 0, ...parent.splice(locate(operation.from)[1], 1));
    else if (operation.op === "remove" && isList) parent.splice(key, 1);
    else if (operation.op === "remove") delete parent[key];
    else if (operation.op === "add" && isList) parent.splice(key, 0, operation.value);
    else parent[key] = operation.value;
  }
  return copy;
}
