// Takes the host's tasks for this phone. What carries them out is loaded when the first one comes.

/** @typedef {{id: string, service: string, arguments: object}} Task */

/** A command to a phone may wait this long for its holder. */
const PHONE_PATIENCE = 185000;

/**
 * @param {import("../shared/connection.js").Connection} connection
 * @param {() => void} letGo Releases every control, before something covers them.
 * @param {import("../shared/session.js").Session} session
 */
export function offerServices(connection, letGo, session) {
  /** @type {Map<string, AbortController>} */
  const open = new Map();

  /**
   * @param {string} name
   * @param {object} parameters
   */
  const call = (name, parameters = {}) =>
    connection.host.call(name, parameters, name.startsWith("phone.") ? { patience: PHONE_PATIENCE } : {});

  connection.on("request", async (/** @type {Task} */ { id, service, arguments: given }) => {
    const abort = new AbortController();
    open.set(id, abort);
    const reply = await import("../services/services-handlers.js").then(
      ({ serve }) => serve(service, given, { signal: abort.signal, letGo, session }),
      () => ({ error: { code: "failed", message: "The phone could not load its services. Reload its page." } })
    );
    open.delete(id);
    if (!abort.signal.aborted) call("phone.reply", { id, ...reply }).catch(() => null);
  });
  connection.on("withdrawn", ({ id }) => open.forEach((abort, own) => own === id && abort.abort()));
  // The host gives a task up with the connection that carried it.
  connection.on("state", (state) => state !== "connected" && open.forEach((abort) => abort.abort()));

  // A phone has no console to look at.
  window.addEventListener("error", ({ message, filename, lineno }) => {
    call("phone.log", { message: `${message} (${filename.split("/").pop()}:${lineno})` }).catch(() => null);
  });
  Object.assign(window, { tiltwire: { call } });
}
