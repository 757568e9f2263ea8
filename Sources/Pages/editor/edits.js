// Saves changes to a profile one after another, and undoes them. The page shows only what the host has stored.

/**
 * @typedef {import("../shared/host.js").Profile} Profile
 * @typedef {(profile: Profile) => Profile} Change
 */

const MOST_UNDONE = 100;

export class Edits {
  /**
   * @param {import("../shared/host.js").Host} host
   * @param {Profile} profile
   * @param {(profile: Profile) => void} onStored
   */
  constructor(host, profile, onStored) {
    this.host = host;
    /** The latest that the host has told of. */
    this.profile = profile;
    this.onStored = onStored;
    /** What this page saved last. Undoing is refused unless the host still has it. */
    this.saved = profile;
    /** @type {Profile[]} What came before each of this page's changes. */
    this.history = [];
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
  }

  get canUndo() {
    return this.history.length > 0 && this.saved.name === this.profile.name;
  }

  /** The profile as the user sees it now, with their own changes that are still under way. */
  seen() {
    return this.queue.then(() => this.profile);
  }

  /**
   * @param {Change} change
   * @param {Promise<Profile>} seen From when the user began. The host refuses if it has changed since.
   */
  apply(change, seen = this.seen()) {
    return this.enqueue(async () => {
      const before = await seen;
      const after = change(before);
      if (JSON.stringify(after) === JSON.stringify(before)) return;
      const earlier = before.revision === this.saved.revision ? this.history : [];
      await this.store(after, before.revision, [...earlier, before].slice(-MOST_UNDONE));
    });
  }

  undo() {
    return this.enqueue(async () => {
      if (!this.canUndo) return;
      const { name, revision } = this.saved;
      const before = this.history[this.history.length - 1];
      // A copy keeps its name, since the original is still there.
      await this.store({ ...before, name }, revision, this.history.slice(0, -1)).catch((error) => {
        if (error.code !== "conflict") throw error;
        this.history = [];
        throw new Error("Someone else has changed the profile since, so nothing was undone.");
      });
    });
  }

  /** @param {() => Promise<void>} work */
  enqueue(work) {
    const done = this.queue.then(work);
    this.queue = done.catch(() => null);
    return done;
  }

  /**
   * @param {Profile} profile
   * @param {number} revision
   * @param {Profile[]} history
   */
  async store(profile, revision, history) {
    this.saved = await this.host.call("profile.save", { profile, revision });
    this.history = history;
    // The host's event may have come first, and may be newer than this answer.
    this.onStored(this.profile.revision === revision ? this.saved : this.profile);
  }
}
