// Tells when an ad has been refreshed, so that each impression is measured under a name of its own.
const AD_NAME = /^((native_|banner_|in_text_|sticky_)?ad|dd_top|dd_right):/; // AD_KINDS in core/recordings/recording.py
const LOADING_MS = 1000; // whatever changes this soon after an ad came is that ad loading

// What a creative is known by: the site's own word for it, or else its frames, pictures and links.
function marksOf(slot) {
  if (slot.dataset.heedImpression) return [slot.dataset.heedImpression + "."];
  return partsOf(slot)
    .flatMap((part) => [part.localName == "iframe" && part, part.srcdoc || part.dataset.src || part.src || part.href])
    .filter(Boolean);
}

// One mark has gone and another has come. A link that only gained a tracking parameter has not gone.
const isReplaced = (before, now) =>
  now.some((mark) => !before.includes(mark)) &&
  before.some((old) => !now.some((mark) => mark == old || mark.startsWith?.(old + "?") || mark.startsWith?.(old + "&")));

const counted = new WeakMap(); // element -> the marks of the ad in it that an earlier page view has counted

// Follows the impressions of one page view. It calls onFull in place of naming more than a recording holds.
function impressions(onFull) {
  const slots = new Map();
  let refreshes = 0;

  function follow(slot, marks) {
    const now = performance.now();
    if (!slot.marks.length) slot.since = now;
    if (!isReplaced(slot.marks, marks)) slot.marks = [...new Set([...slot.marks, ...marks])];
    else if (now - slot.since < LOADING_MS) slot.marks = marks;
    else if (slots.size + refreshes >= MOST_SLOTS) onFull();
    else {
      refreshes++;
      Object.assign(slot, { number: slot.number + 1, marks, since: now });
    }
  }

  function firstIn(element) {
    const marks = counted.get(element), isCarried = marks && !isReplaced(marks, marksOf(element));
    return { element, number: isCarried ? 0 : 1, marks: isCarried ? marks : [] };
  }

  return {
    // A slot's present impression is ad:0, then ad:0.2, ad:0.3 and so on. One that is already counted is ad:0.0.
    nameImpression(element, name) {
      const slot = slots.get(name) ?? firstIn(element);
      slots.set(name, slot);
      // Of two elements with one name, as for wide and narrow windows, one is followed until the other replaces it.
      if (slot.element != element && isShown(element) && !isShown(slot.element)) slot.element = element;
      if (slot.element == element && AD_NAME.test(name)) follow(slot, marksOf(element));
      return slot.number == 1 ? name : `${name}.${slot.number}`;
    },

    // Keeps later page views from counting the ads that are still showing. One with no marks is known by its slot.
    countShowing() {
      for (const [name, { element, marks }] of slots) {
        if (AD_NAME.test(name) && isShown(element) && contentOf(element)) counted.set(element, marks[0] ? marks : [element]);
      }
    },
  };
}
