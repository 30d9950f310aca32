// Keeps a list of the page's slots, and a short list of the elements that may lie on top of one: the suspects.
// Comparing every element with every slot at every look would be too slow. So an element is checked when it is
// added or its attributes change, or when the browser finds it at a point of a slot, and else only in its turn.
const CHECKED_A_LOOK = 20; // elements in their turn, and as many again for each change of attributes
const ELEMENTS_A_PROBE = 1000; // on a page with more, not every look asks the browser and checks elements in turn
const ELEMENTS_A_LISTING = 200; // nor is such a page listed at every look, for shadow trees that no event tells of

const elementsAt = (near, x, y) => near.getRootNode().elementsFromPoint(x - offsetX, y - offsetY);

function surveyPage(signal) {
  const suspects = new Set(), due = new Set(), changed = new Set(), known = new WeakSet(), floating = new WeakSet();
  let elements = [], slots, targets, pageSize = 0, next = 0, looks = 0, probes = 0;

  const isTurn = (elementsALook) => looks % (1 + Math.floor(pageSize / elementsALook)) == 0;

  function makeDue(element, most) {
    const shadowed = element.shadowRoot ? everyElement(element.shadowRoot) : [];
    for (const part of [element, ...shadowed, ...everyElement(element)].slice(0, most)) due.add(part);
  }
  function note(records) {
    for (const { target, attributeName, addedNodes } of records) {
      if (attributeName) changed.add(target);
      for (const node of addedNodes) if (node.nodeType == 1) makeDue(node);
    }
  }
  const observer = new MutationObserver(note);
  const observe = (root) => root && observer.observe(root, { childList: true, subtree: true, attributes: true });
  signal.onabort = () => observer.disconnect();
  observe(document);

  function list() {
    elements = everyElement();
    pageSize = max(elements.length, document.all.length); // which counts the words too
    for (const element of elements) {
      if (!known.has(element)) known.add(element), due.add(element);
      observe(element.shadowRoot);
    }
    slots = elements.filter(isSlot);
  }

  function check(element) {
    const style = getComputedStyle(element), isFixed = /fixed|sticky/.test(style.position);
    const floats = isFixed || floating.has(parentOf(element));
    floating[floats ? "add" : "delete"](element);
    const paints = () =>
      MEDIA.test(element.localName) ||
      backgroundOpacity(style) ||
      ["::before", "::after"].some((name) => getComputedStyle(element, name).content != "none");
    // Asking for a box that the browser has put off laying out would make it do the work.
    const isOverTarget = () =>
      element.checkVisibility?.({ contentVisibilityAuto: true }) != false && targets.some((target) => overlaps(ownBox(element), target));
    suspects[isFixed || ((floats || isOverTarget()) && paints()) ? "add" : "delete"](element);
  }

  return {
    suspects,
    check,
    isFloating: (element) => floating.has(element),

    // Whether one element comes after another in the page.
    isAfter(one, other) {
      if (![one, other].every((element) => known.has(element) || element.matches(WORD))) list();
      return elements.indexOf(one) > elements.indexOf(other);
    },

    slots() {
      note(observer.takeRecords());
      for (const element of [...changed].slice(0, CHECKED_A_LOOK)) {
        changed.delete(element);
        makeDue(element, CHECKED_A_LOOK);
      }
      const isNewSlot = (element) => isSlot(element) && !slots.includes(element);
      if (isTurn(ELEMENTS_A_LISTING) || [...due].some(isNewSlot)) list();
      return slots.filter((slot) => slot.isConnected);
    },

    // Does one look's share of the checking, against the boxes of all that is measured.
    advance(measured, slotsInView) {
      targets = measured;
      const isThorough = isTurn(ELEMENTS_A_PROBE);
      if (isThorough && slotsInView[0]) {
        // These steps, from the plastic number, spread successive points evenly over a box.
        const { element, box } = slotsInView[probes % slotsInView.length], [left, top, right, bottom] = overlap(box, viewBox());
        const across = (0.5 + probes * 0.7549) % 1, down = (0.5 + probes++ * 0.5698) % 1;
        elementsAt(element, left + (right - left) * across, top + (bottom - top) * down).forEach(check);
      }
      const some = isThorough ? elements.slice(next, (next += CHECKED_A_LOOK)) : [];
      if (next >= elements.length) next = 0;
      [...due, ...some].forEach(check);
      for (const element of suspects) if (!element.isConnected) suspects.delete(element);
      due.clear();
      looks++;
    },
  };
}
