// A reviewer's decisions: kept in the browser, and written as entries after those of overrides.toml.
/* exported Decisions */

/**
 * @typedef {{ exercise: string, group?: string, student?: string, work?: string }} Target
 * @typedef {{ accepted: boolean, points: number | null, comment: string }} Decision
 *
 * @typedef {object} Stored
 * @property {Record<string, Decision & { copies: number }>} decisions By the JSON of their target.
 *   `copies` is how often the file had the same entry already: once it has more, this one is in it.
 * @property {{ over: string, text: string }} [loaded] A newer file, and the page's that it replaces.
 * @property {string} [saved] The entries of the last download.
 * @property {string} [position] The JSON of the target on show.
 */

class Decisions {
  /** @type {Stored} */
  #stored = { decisions: {} };
  #key;
  #graded;
  /** False where the browser stores nothing, so that a reload would lose decisions. */
  areKept = true;

  /**
   * @param {string} folder
   * @param {string} overrides As the last run read it.
   */
  constructor(folder, overrides) {
    this.#key = `shadergym-review-${folder}`;
    this.#graded = overrides;
    this.#update(stored => {
      if (stored.loaded?.over !== overrides) delete stored.loaded;
      for (const key of Object.keys(stored.decisions)) {
        if (!this.#isMissingFrom(overrides, key)) delete stored.decisions[key];
      }
    });
  }

  /**
   * @param {Target} target
   * @returns {Decision}
   */
  of(target) {
    return this.#stored.decisions[JSON.stringify(target)] ?? { accepted: false, points: null, comment: "" };
  }

  /**
   * @param {Target} target
   * @param {Decision} decision
   */
  set(target, { accepted, points, comment }) {
    const decision = { accepted, points, comment };
    const copies = this.#graded.split(Decisions.#entry(target, decision)).length - 1;
    this.#update(({ decisions }) => {
      if (accepted || points !== null || comment) decisions[JSON.stringify(target)] = { ...decision, copies };
      else delete decisions[JSON.stringify(target)];
    });
  }

  get count() {
    return Object.keys(this.#stored.decisions).length;
  }

  get areSaved() {
    return this.count === 0 || this.#stored.saved === this.#entries("").join("");
  }

  get position() {
    return this.#stored.position;
  }

  set position(position) {
    this.#update(stored => { stored.position = position; });
  }

  /**
   * Takes a file that was edited after the last run in place of the page's own.
   * @param {string} text
   */
  load(text) {
    this.#update(stored => { stored.loaded = { over: this.#graded, text }; });
  }

  /** @returns {string} The whole of overrides.toml. */
  save() {
    this.#update(stored => { stored.saved = this.#entries("").join(""); });
    const file = this.#stored.loaded?.text ?? this.#graded;
    return [file.replace(/\n?$/, "\n"), ...this.#entries(file)].join("\n");
  }

  /** @param {string} file Entries that it has are left out. */
  #entries(file) {
    const open = Object.entries(this.#stored.decisions).filter(([key]) => this.#isMissingFrom(file, key));
    return open.map(([key, decision]) => Decisions.#entry(JSON.parse(key), decision));
  }

  /**
   * @param {string} file
   * @param {string} key
   */
  #isMissingFrom(file, key) {
    const decision = this.#stored.decisions[key];
    return file.split(Decisions.#entry(JSON.parse(key), decision)).length - 1 <= decision.copies;
  }

  /**
   * Reads before it writes, since another tab may have decided something.
   * @param {(stored: Stored) => void} change
   */
  #update(change) {
    try {
      if (this.areKept) this.#stored = JSON.parse(localStorage.getItem(this.#key) ?? "null") ?? this.#stored;
    } catch {
      this.areKept = false;
    }
    change(this.#stored);
    try {
      localStorage.setItem(this.#key, JSON.stringify(this.#stored));
    } catch {
      this.areKept = false;
    }
  }

  /**
   * Its last key is always the same, so no entry is the beginning of another.
   * @param {Target} target
   * @param {Decision} decision
   */
  static #entry({ group, student, exercise, work }, { accepted, points, comment }) {
    const reviewed = accepted || points !== null;
    const values = { group, student, exercise, work, points, comment: comment.toWellFormed().trim() || null, reviewed };
    // JSON's strings are TOML's, except that TOML forbids the delete character.
    const lines = Object.entries(values).filter(([, value]) => value !== undefined && value !== null)
      .map(([key, value]) => `${key} = ${JSON.stringify(value).replaceAll("\x7f", "\\u007f")}\n`);
    return `[[override]]\n${lines.join("")}`;
  }
}
