// Follows the slots: where each is, whether it has anything in it, and which parts of it can be seen.
const MOST_SLOTS = 200; // in one recording
const LOOKS_A_LISTING = 5; // no event tells of a new shadow tree, so the page is listed now and then

// Calls report(changes) with the new place of each slot that has changed, or null for one that has gone.
// A place is [box, pinned, empty, clear parts]; core/recordings/places.py says what they mean.
function watchSlots(covers, report, nameImpression, signal) {
  const names = new WeakMap(), used = new Set(), sent = new Map();
  let elements = [], slots = new Map(), looks = 0;
  const observer = new MutationObserver(() => (looks = 0));
  observer.observe(document, { childList: true, subtree: true, attributeFilter: ["data-heed-slot"] });
  signal.onabort = () => observer.disconnect();

  // "ad:2" stands as it is. Anything else is a kind, and is numbered.
  function nameOf(element) {
    if (!names.has(element)) {
      const labelOf = (slot) => slot.dataset.heedSlot?.toLowerCase() ?? "";
      const [given, index] = labelOf(element).split(":");
      const kind = given.replace(/\W/g, "_").replace(/^[^a-z]+/, "").slice(0, 32) || "ad";
      let place = /^\d{1,3}$/.test(index) ? +index : 0;
      const isTaken = (name) => used.has(name) || elements.some((other) => labelOf(other) == name);
      if (!index) while (isTaken(kind + ":" + place)) place++;
      used.add(kind + ":" + place);
      names.set(element, kind + ":" + place);
    }
    return names.get(element);
  }

  // A sticky or fixed slot is pinned from when a scroll leaves it where it was in the window, until one does not.
  function move(slot, box, view) {
    const inWindow = box && shifted(box, -view[0], -view[1]);
    const isNear = (one, other) => one && other && one.every((edge, side) => Math.abs(edge - other[side]) < 2);
    const stayedOnPage = isNear(box, slot.box), stayedInWindow = isNear(inWindow, slot.inWindow);
    if (!box || stayedOnPage != stayedInWindow) slot.pinned = Boolean(slot.floats && stayedInWindow);
    if (!(slot.pinned && stayedInWindow)) slot.inWindow = inWindow;
    slot.box = box;
  }

  // Looks at what a slot holds, and at what hides it.
  function inspect(slot) {
    const { element, box } = slot, served = element.dataset.heedServed;
    const content = served == "false" ? null : (contentOf(element) ?? (served && element));
    const parts = content && box ? covers.clearParts(element, content, box) : [];
    const isWhole = !content || !box || parts.reduce((area, part) => area + areaOf(part), 0) == areaOf(box);
    slot.parts = isWhole ? null : parts.map((part) => shifted(part, -box[0], -box[1]));
    slot.empty = !content;
    slot.floats = standingOf(content || element).floats;
  }

  function send() {
    const changes = {};
    for (const name of new Set([...sent.keys(), ...slots.keys()])) {
      const { box, inWindow, pinned, empty, parts } = slots.get(name) ?? {};
      const place = box || empty ? [(pinned ? inWindow : box) ?? [0, 0, 0, 0], +pinned, +empty, parts] : null;
      const text = JSON.stringify(place);
      if (text == (sent.get(name) ?? "null") || (!sent.has(name) && sent.size >= MOST_SLOTS)) continue;
      sent.set(name, text);
      changes[name] = place;
    }
    if (Object.keys(changes).length) report(changes);
  }

  return {
    // `others` are the boxes of anything else that is measured.
    look(others) {
      if (observer.takeRecords().length || looks++ % LOOKS_A_LISTING == 0) elements = slotElements(covers.list());
      const before = slots, view = viewBox();
      slots = new Map();
      for (const element of elements.slice(0, MOST_SLOTS)) {
        const name = nameImpression(element, nameOf(element)), box = boxOf(element);
        // Of two elements with one name, as for wide and narrow windows, the one that is shown counts.
        if (!element.isConnected || (slots.has(name) && !box)) continue;
        const slot = before.get(name)?.element == element ? before.get(name) : { element, pinned: false, empty: true };
        move(slot, box, view);
        slots.set(name, slot);
      }
      covers.survey([...others, ...[...slots.values()].flatMap((slot) => (slot.box ? [slot.box] : []))]);
      for (const slot of slots.values()) {
        slot.inView = slot.box && overlaps(slot.box, view);
        if (slot.inView) {
          // These steps, from the plastic number, spread the points of successive looks evenly over the box.
          const [left, top, right, bottom] = overlap(slot.box, view), turn = (slot.turn = (slot.turn ?? -1) + 1);
          const across = (0.5 + turn * 0.7549) % 1, down = (0.5 + turn * 0.5698) % 1;
          covers.probe(slot.element, left + (right - left) * across, top + (bottom - top) * down);
        }
        if (slot.inView || slot.empty) inspect(slot);
      }
      send();
    },

    // What cannot wait for the next look when the page scrolls: floating slots, and those that come into view.
    follow() {
      const view = viewBox();
      let changed;
      for (const slot of slots.values()) {
        if (slot.floats) move(slot, boxOf(slot.element), view), (changed = true);
        if (!slot.inView && slot.box && overlaps(slot.box, view)) {
          move(slot, boxOf(slot.element), view);
          inspect(slot);
          slot.inView = changed = true;
        }
      }
      if (changed) send();
    },
  };
}
