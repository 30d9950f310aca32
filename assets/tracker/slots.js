// Follows the slots: where each is, whether it has anything in it, and which parts of it can be seen.
const MOST_SLOTS = 200; // in one recording

// A slot, and the frames, pictures and links in it.
const partsOf = (slot) => [slot, ...(slot.shadowRoot ?? slot).querySelectorAll("iframe, img, a")];

// Calls report(changes) with the new place of each slot that has changed, or null for one that has gone.
// A place is [box, pinned, empty, clear parts, framed]; core/recordings/places.py says what they mean.
function watchSlots(survey, report, nameImpression) {
  const named = new WeakMap(), used = new Set(), sent = new Map();
  let elements = [], slots = new Map();

  // "ad:2" stands as it is. Anything else is a kind, and is numbered.
  function nameOf(element) {
    if (!named.has(element)) {
      const labelOf = (slot) => slot.dataset.heedSlot?.toLowerCase() ?? "";
      const [given, index] = labelOf(element).split(":");
      const kind = given.replace(/\W/g, "_").replace(/^[^a-z]+/, "").slice(0, 32) || "ad";
      let place = /^\d{1,3}$/.test(index) ? +index : 0;
      const isTaken = (name) => used.has(name) || elements.some((other) => labelOf(other) == name);
      if (!index) while (isTaken(kind + ":" + place)) place++;
      used.add(kind + ":" + place);
      named.set(element, kind + ":" + place);
    }
    return named.get(element);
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
    const { element, box } = slot, isSaidServed = element.dataset.heedServed == "true";
    const content = contentOf(element) ?? (isSaidServed && element);
    const parts = content && box ? clearParts(survey, element, content, box) : [];
    const isWhole = !content || !box || parts.reduce((area, part) => area + areaOf(part), 0) == areaOf(box);
    slot.parts = isWhole ? null : parts.map((part) => shifted(part, -box[0], -box[1]));
    slot.empty = !content;
    slot.framed = partsOf(element).some((part) => part.localName == "iframe" && areaOf(ownBox(part)) > 1);
    slot.floats = standingOf(content || element).floats;
  }

  function send(names) {
    const changes = {};
    for (const name of names) {
      const { box, inWindow, pinned, empty, parts, framed } = slots.get(name) ?? {};
      const place = box || empty ? [(pinned ? inWindow : box) ?? [0, 0, 0, 0], +pinned, +empty, parts, +framed] : null;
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
      elements = survey.slots();
      const before = slots, view = viewBox();
      slots = new Map();
      for (const element of elements.slice(0, MOST_SLOTS)) {
        const name = nameImpression(element, nameOf(element)), box = boxOf(element);
        // Of two elements with one name, as for wide and narrow windows, the one that is shown counts.
        if (slots.has(name) && !box) continue;
        const slot = before.get(name)?.element == element ? before.get(name) : { element, pinned: false, empty: true };
        move(slot, box, view);
        slots.set(name, slot);
      }
      const placed = [...slots.values()].filter((slot) => slot.box);
      const inView = placed.filter((slot) => overlaps(slot.box, view));
      survey.advance([...others, ...placed.map((slot) => slot.box)], inView);
      for (const slot of slots.values()) {
        slot.inView = inView.includes(slot);
        if (slot.inView || slot.empty) inspect(slot);
      }
      send([...before.keys(), ...slots.keys()]);
    },

    // What cannot wait for the next look when the page scrolls: floating slots, and those that come into view.
    follow() {
      const view = viewBox(), moved = [];
      slots.forEach((slot, name) => {
        const hasEntered = !slot.inView && slot.box && overlaps(slot.box, view);
        if (slot.floats || hasEntered) move(slot, boxOf(slot.element), view), moved.push(name);
        if (hasEntered) inspect(slot), (slot.inView = true);
      });
      send(moved);
    },
  };
}
