// The notices about the connection itself: that it is down, that it was refused, or that the user was signed out.

/** @import { Connection } from "../net/connection.js" */
/** @import { Notices } from "./notices.js" */

/** A disconnection that is shorter than this is not shown. */
const DELAY_MS = 700;

/**
 * @param {Connection} connection
 * @param {Notices} notices
 */
export function reportConnection(connection, notices) {
  /** The server's reason for turning the socket away, until one is accepted. */
  let rejection = "";
  let timer = 0;
  let isUnreachable = false;
  function render() {
    const text =
      `${rejection || (isUnreachable ? "No connection." : "")} ${connection.welcome ? "Reconnecting…" : "Connecting…"}`.trim();
    notices.set("connection", connection.isConnected ? [] : [{ id: "connection", kind: "connection", text }]);
  }
  connection.subscribe((event) => {
    if (event.type === "credentials_refused") notices.post("credentials", event.message);
    if (event.type === "disconnected") timer ||= setTimeout(render, DELAY_MS);
    if (event.type === "unreachable" && !connection.welcome) {
      isUnreachable = true;
      render();
    }
    if (event.type !== "connected" && event.type !== "rejected") return;
    isUnreachable = false;
    rejection = event.type === "rejected" ? event.message : "";
    clearTimeout(timer);
    timer = 0;
    render();
  });
  timer = setTimeout(render, DELAY_MS);
}
