// Keeps two habits of phones from interrupting a game.

/** On an iPhone a shake opens "Undo Typing" once anything was typed. Closing a frame empties the undo stack. */
export function forgetTyping() {
  document.body.appendChild(document.createElement("iframe")).remove();
}

/** Android's back gesture lies over the edges, where the thumbs are, and closes a tab that a scanner opened. */
export class BackGuard {
  /** @param {() => void} onBack A second back, with no touch between, does leave. */
  constructor(onBack) {
    this.isOn = false;
    window.addEventListener("popstate", () => this.isOn && !location.hash && onBack());
    // Browsers skip an entry that was made without a touch.
    window.addEventListener("pointerup", () => this.set(this.isOn));
  }

  /** @param {boolean} isOn */
  set(isOn) {
    this.isOn = isOn;
    if (isOn && history.state !== "play") history.pushState("play", "");
  }
}
