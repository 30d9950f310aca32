// Tells when an ad has been refreshed, so that each impression is measured under a name of its own.
const AD_NAME = /^(ad|native_ad|dd_top|dd_right):/;
const LOADING_MS = 1000; // whatever changes this soon after an ad came is that ad loading

// What a creative is known by: the site's own word for it, or else its frames, pictures and links.
function marksOf(slot) {
  if (slot.dataset.heedImpression) return [slot.dataset.heedImpression + "."];
  return [slot, ...(slot.shadowRoot ?? slot).querySelectorAll("iframe, img, a")]
    .flatMap((part) => [part.localName == "iframe" && part, part.srcdoc || part.dataset.src || part.src || part.href])
    .filter(Boolean);
}

// One mark has gone and another has come. A link that only gained a tracking parameter has not gone.
const isReplaced = (before, now) =>
  now.some((mark) => !before.includes(mark)) &&
  before.some((old) => !now.some((mark) => mark == old || mark.startsWith?.(old + "?") || mark.startsWith?.(old + "&")));

// Returns a function that names a slot's present impression: ad:0, then ad:0.2, ad:0.3 and so on.
// It calls onFull in place of naming more impressions than a recording holds.
function impressionNamer(onFull) {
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

  return (element, name) => {
    const slot = slots.get(name) ?? { element, number: 1, marks: [] };
    slots.set(name, slot);
    // Of two elements with one name, as for wide and narrow windows, one is followed until the other replaces it.
    if (slot.element != element && isShown(element) && !isShown(slot.element)) slot.element = element;
    if (slot.element == element && AD_NAME.test(name)) follow(slot, marksOf(element));
    return slot.number > 1 ? `${name}.${slot.number}` : name;
  };
}
