// The review queue: one group or hand-in at a time, decided from the keyboard.

/**
 * @typedef {{ exercise: { name: string, max_points: number }, group: string | null, why: string, members: Member[] }} Item
 * @typedef {{ folder: string, overrides: string, items: Item[], texts: string[] }} Queue
 * @typedef {{ item: number, member: number, alone: boolean }} Position
 */

{
  /** @type {Queue} */
  const { folder, overrides, items, texts } = JSON.parse(element("queue", HTMLScriptElement).text);
  const decisions = new Decisions(folder, overrides);
  const dialog = element("review", HTMLDialogElement);
  const markField = element("review-mark", HTMLInputElement);
  const commentField = element("review-comment", HTMLTextAreaElement);
  const fileField = element("review-file", HTMLInputElement);
  /** @type {{ at: Position, decision: Decision }[]} */
  const undone = [];
  /** @type {Position} */
  let at = { item: 0, member: 0, alone: false };

  /** @type {(id: string, text: string) => void} */
  const say = (id, text) => element(id, HTMLElement).replaceChildren(make("span", "", text));

  /** @type {(item: Item, member: Member | null) => Target} */
  const targetOf = ({ exercise, group, members }, member) => group !== null && member === null
    ? { group, exercise: exercise.name }
    : { student: (member ?? members[0]).id, exercise: exercise.name, work: (member ?? members[0]).work };

  const target = () => targetOf(items[at.item], at.alone ? items[at.item].members[at.member] : null);

  /** @type {(target: Target) => boolean} */
  const isDecided = target => decisions.of(target).accepted || decisions.of(target).points !== null;

  /** @type {(item: Item) => boolean} */
  const isDone = item => isDecided(targetOf(item, null)) || item.members.every(member => member.reviewed || isDecided(targetOf(item, member)));

  const showProgress = () => {
    const left = items.filter(item => !isDone(item)).length;
    say("review-left", `${left} of ${items.length} to review`);
    say("review-progress", `${at.item + 1} of ${items.length} · ${left ? `${left} left` : "all reviewed"}`);
    const count = `${decisions.count} decision${decisions.count === 1 ? "" : "s"}`;
    say("review-status", !decisions.areKept ? "This browser stores nothing for this page: save before you leave it."
      : decisions.count === 0 ? ""
      : decisions.areSaved ? `Saved ${count}. Put the file in the output folder, and grade again.`
      : `${count}, kept in this browser until you save.`);
  };

  const showDecision = () => {
    const { accepted, points } = decisions.of(target());
    const { group, members } = items[at.item];
    const member = members[at.member];
    const isShared = group !== null && !at.alone;
    const state = points !== null ? `set to ${points}` : accepted ? "accepted" : isDone(items[at.item]) ? "reviewed" : "";
    element("review-state", HTMLElement).replaceChildren(state ? make("span", "badge pass", state) : "");
    const late = isShared
      ? members.some(({ late }) => late) && "A late penalty still comes off."
      : member.late && "No late penalty comes off a mark that you set.";
    const own = isShared && decisions.of(targetOf(items[at.item], member)).points;
    say("review-scope", [
      isShared ? `For all ${members.length} with this picture.` : `For ${member.name} alone.`,
      typeof own === "number" && `${member.name} has ${own} of their own.`,
      late,
    ].filter(Boolean).join(" "));
    showProgress();
  };

  /** @param {Position} position */
  const show = position => {
    at = position;
    const item = items[at.item];
    const { exercise, members } = item;
    const member = members[at.member];
    const marks = members.map(({ points }) => points);
    const [least, most] = [Math.min(...marks), Math.max(...marks)];
    const range = least === most ? `${least}` : `${least} to ${most}`;
    say("review-title", `${item.group === null ? member.name : `${members.length} students`}: ${range} / ${exercise.max_points}`);
    say("review-why", `${exercise.name} · ${item.why}`);
    const link = Object.assign(make("a", "", item.group === null ? "Their page" : member.name), { href: member.page, target: "_blank" });
    element("review-member", HTMLElement).replaceChildren(link, item.group === null ? "" : `, ${at.member + 1} of ${members.length}, has ${member.points}`);
    element("review-members", HTMLElement).hidden = item.group === null;
    element("review-alone", HTMLButtonElement).ariaPressed = String(at.alone);
    const { points, comment } = decisions.of(target());
    markField.value = String(points ?? "");
    markField.placeholder = at.alone ? String(member.points) : range;
    markField.setCustomValidity("");
    commentField.value = comment;
    decisions.position = JSON.stringify(targetOf(item, null));
    showWork(member, texts);
    showDecision();
    dialog.focus();
  };

  /** @param {Partial<Decision>} change */
  const decide = change => {
    // All that is typed in one visit is undone at once.
    if (undone.at(-1)?.at !== at) undone.push({ at, decision: decisions.of(target()) });
    decisions.set(target(), { ...decisions.of(target()), ...change });
    showDecision();
  };

  /** @param {number} item */
  const showItem = item => show({ item: (item + items.length) % items.length, member: 0, alone: false });

  /** @param {number} step */
  const showMember = step => {
    const count = items[at.item].members.length;
    show({ ...at, member: (at.member + step + count) % count });
  };

  /** @param {number} from */
  const nextOpen = from => items.map((_, step) => (from + step) % items.length).find(index => !isDone(items[index]));

  /** @type {Record<string, () => void>} */
  const actions = {
    accept() {
      if (!markField.reportValidity()) return;
      const { members } = items[at.item];
      const { outdated, points } = members[at.member];
      // Only an entry with points replaces the one that was written for earlier work.
      decide({ accepted: true, points: decisions.of(target()).points ?? (outdated ? points : null) });
      if (at.alone && !isDone(items[at.item])) show({ ...at, member: (at.member + 1) % members.length, alone: false });
      else showItem(nextOpen(at.item + 1) ?? at.item);
    },
    mark() {
      markField.focus();
      markField.select();
    },
    comment: () => commentField.focus(),
    next: () => showItem(at.item + 1),
    previous: () => showItem(at.item - 1),
    nextMember: () => showMember(1),
    previousMember: () => showMember(-1),
    alone: () => show({ ...at, alone: !at.alone && items[at.item].group !== null }),
    undo() {
      const last = undone.pop();
      at = last?.at ?? at;
      decisions.set(target(), last?.decision ?? { accepted: false, points: null, comment: "" });
      show({ ...at });
    },
    save() {
      const href = URL.createObjectURL(new Blob([decisions.save()], { type: "application/toml" }));
      Object.assign(make("a", ""), { href, download: "overrides.toml" }).click();
      showProgress();
    },
    load: () => fileField.click(),
    close: () => dialog.close(),
  };

  const buttons = [...dialog.querySelectorAll("button")];
  buttons.forEach(button => button.addEventListener("click", () => {
    dialog.focus();
    actions[button.value]();
  }));

  dialog.addEventListener("keydown", event => {
    const { key, target: focused } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const isTyping = focused === markField || focused === commentField;
    const isOnControl = focused instanceof HTMLButtonElement || focused instanceof HTMLAnchorElement;
    let action = isTyping ? undefined : buttons.find(button => button.dataset.key === key.toLowerCase())?.value;
    if (key === "Enter" && !event.shiftKey && !isOnControl) action = "accept";
    if (isTyping && key === "Escape") {
      event.preventDefault();
      dialog.focus();
    } else if (!isTyping && /^\d$/.test(key)) {
      actions.mark();
    } else if (action) {
      event.preventDefault();
      // A key that is held down decides once.
      if (!event.repeat || !["accept", "undo", "save"].includes(action)) actions[action]();
    }
  });

  markField.addEventListener("input", () => {
    const text = markField.value.trim().replace(",", ".");
    const max = items[at.item].exercise.max_points;
    const isMark = /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= max;
    markField.setCustomValidity(isMark || !text ? "" : `A mark is a number from 0 to ${max}.`);
    decide({ points: isMark ? Number(text) : null });
  });
  commentField.addEventListener("input", () => decide({ comment: commentField.value }));

  fileField.addEventListener("change", async () => {
    const file = fileField.files?.[0];
    if (!file) return;
    const text = (await file.text()).replaceAll("\r\n", "\n");
    fileField.value = "";
    if (!/^\s*format\s*=/m.test(text) || /^\s*override\s*=/m.test(text)) {
      say("review-status", `Entries cannot be added to ${file.name} here. Grade again, and this page will have it.`);
      return;
    }
    decisions.load(text);
    say("review-status", `Saving now adds your decisions to ${file.name}.`);
  });

  const openIfAsked = () => {
    if (location.hash !== "#review" || dialog.open || items.length === 0) return;
    dialog.showModal();
    const last = items.findIndex(item => JSON.stringify(targetOf(item, null)) === decisions.position);
    showItem(last >= 0 && !items[last].members[0].reviewed ? last : nextOpen(0) ?? 0);
  };
  addEventListener("hashchange", openIfAsked);
  dialog.addEventListener("close", () => { location.hash = ""; });
  addEventListener("beforeunload", event => {
    if (!decisions.areKept && !decisions.areSaved) event.preventDefault();
  });
  element("review-open", HTMLElement).hidden = items.length === 0;
  showProgress();
  openIfAsked();
}
