// What a participant's browser must be checked for: its pointer, its window, and ads that are hidden.

const elementsOf = (slot) => [...document.querySelectorAll(`[data-heed-slot="${slot}"]`)];
const BLOCKER_DELAY_MS = 700; // blockers hide things a moment after the page has loaded

// Calls onBlocked if a blocker hides one of these ads. An ad that the page itself hides is no such case.
function watchBlocker(names, onBlocked) {
  const ownSheets = [...document.styleSheets].filter((sheet) => !sheet.disabled);
  const withAncestors = (element) => (element ? [element, ...withAncestors(element.parentElement)] : []);
  const hides = (style) => style.display == "none" || ["hidden", "collapse"].includes(style.visibility);
  const hidesByMarkup = (element) => hides(element.style) || element.matches("[hidden], [popover], dialog:not([open])");
  const ads = names.map((name) => {
    const elements = elementsOf(name);
    return { elements, chain: elements.flatMap(withAncestors) };
  });
  const hiddenByMarkup = ads.filter((ad) => ad.chain.some(hidesByMarkup));
  setTimeout(() => {
    const unseen = ads.filter((ad) => !ad.elements.some(heedlab.isShown));
    if (!unseen.length) return;
    // What stays hidden without the page's own styles is hidden by something else. Nothing is drawn meanwhile.
    for (const sheet of ownSheets) sheet.disabled = true;
    const isGone = (element) => !element.isConnected || hides(getComputedStyle(element));
    const isBlocked = unseen.some((ad) => !hiddenByMarkup.includes(ad) && ad.chain.some(isGone));
    for (const sheet of ownSheets) sheet.disabled = false;
    if (isBlocked) onBlocked();
  }, BLOCKER_DELAY_MS);
}

// The set of those slots that have had a box at some time, which grows as the task goes on.
function watchShown(names) {
  const shown = new Set();
  for (const name of names) {
    const elements = elementsOf(name);
    const look = () => elements.some(heedlab.isShown) && shown.add(name);
    const observer = new ResizeObserver(look);
    for (const element of elements) observer.observe(element);
    look();
  }
  return shown;
}

const WARN_EVERY_MS = 1000;

// Warns of anything that would screen this device out, while there is still time to put it right.
// Returns the function that describes the device for the server.
function watchDevice(rules) {
  let pointer = matchMedia("(pointer: fine)").matches ? "mouse" : "touch";
  const device = () => ({
    pointer,
    width: innerWidth,
    height: innerHeight,
    ads_hidden: +!heedlab.isShown(document.getElementById("bait") ?? document.createElement("div")),
  });
  const warn = () => {
    const now = device();
    const isAdmittedPhone = rules.phones && pointer != "mouse";
    const isLargeEnough = now.width >= rules.min_width && now.height >= rules.min_height;
    document.getElementById("warn-pointer").hidden = isAdmittedPhone || !rules.mouse || pointer == "mouse";
    document.getElementById("warn-window").hidden = isAdmittedPhone || isLargeEnough;
    document.getElementById("warn-blocker").hidden = !rules.ads_visible || !now.ads_hidden;
  };
  // What is pressed with tells the truth, whatever the browser calls itself.
  addEventListener("pointerdown", (event) => (pointer = event.pointerType), true);
  addEventListener("resize", warn);
  setInterval(warn, WARN_EVERY_MS);
  warn();
  return device;
}
