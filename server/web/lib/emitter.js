// The observer pattern: a base class for objects that others subscribe to.

/** @template [Event=void] */
export class Emitter {
  /** @type {Set<(event: Event) => void>} */
  #listeners = new Set();

  /**
   * Calls `listener` with every event, until `signal` is aborted.
   * @param {(event: Event) => void} listener
   * @param {AbortSignal} [signal]
   */
  subscribe(listener, signal) {
    if (signal?.aborted) return;
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /**
   * @protected
   * @param {Event} event
   */
  emit(event) {
    for (const listener of [...this.#listeners]) if (this.#listeners.has(listener)) listener(event);
  }
}
