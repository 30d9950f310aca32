// Every participant page: screening, the task, and turning the page without losing anything.
const settings = JSON.parse(document.currentScript.dataset.settings || "{}");
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

// Back must never bring an earlier screen out of the browser's cache.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Tells the server when the page is closed, so that a replacement gets this place and not someone else's.
const STILL_HERE_DELAY_MS = 1000; // so that this is said after another page has said that it is closed
let isTurningPage = false;

function reportLeaving(screen) {
  const report = (away) => navigator.sendBeacon(location.href, new URLSearchParams({ screen, away }));
  const stillHere = () => setTimeout(report, STILL_HERE_DELAY_MS, 0);
  const tabs = new BroadcastChannel("heedlab" + location.pathname);
  tabs.onmessage = stillHere;
  addEventListener("pagehide", () => {
    if (isTurningPage) return;
    report(1);
    tabs.postMessage("closed");
  });
  // After a reload, Back or the link opened anew, the page before says that it is closed as this one starts.
  const isNextScreen = performance.getEntriesByType("navigation")[0]?.type == "navigate" && document.referrer == location.href;
  if (!isNextScreen) stillHere();
}

// A form that is posted while the server is away would end on the browser's error page.
async function submit(form, needsBatches) {
  const status = document.getElementById("status");
  const slow = setTimeout(() => (status.textContent = settings.words.waiting), 4000);
  if (needsBatches) await heedlab.drain();
  const isUp = () => fetch("/healthz", { cache: "no-store" }).then((response) => response.ok, () => false);
  while (!(await isUp())) await sleep(1000);
  clearTimeout(slow);
  isTurningPage = true;
  HTMLFormElement.prototype.submit.call(form);
}

function setFields(form, fields) {
  for (const [name, value] of Object.entries(fields)) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
}

// The second half of a double click on Start would land on the stimulus, and end the task as a choice.
const START_PRESS = "heedlab-start-press";

function notePress(event) {
  try {
    sessionStorage.setItem(START_PRESS, JSON.stringify([event.screenX, event.screenY]));
  } catch {
    // Storage is blocked, which leaves the browser's own count of clicks to go by.
  }
}

function notedPress() {
  try {
    return JSON.parse(sessionStorage.getItem(START_PRESS)) ?? [];
  } catch {
    return [];
  }
}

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

function runStimulus() {
  ignoreSecondPress(notedPress());
  const everShown = watchShown(settings.ads);
  const url = "/c/" + settings.key;
  const end = runTask({
    stream: settings.stream,
    secondsLeft: settings.seconds_left,
    spotlight: settings.spotlight,
    words: settings.words,
    emit: (batch) => heedlab.post(url, batch),
    onEnd(outcome) {
      const hidden = settings.ads.filter((name) => !everShown.has(name)).join(" ");
      document.documentElement.innerHTML = `<head><meta name="viewport" content="width=device-width"></head><body><form method="post"></form>
        <p id="status" role="status" style="margin:30vh 0;text-align:center;font:17px system-ui"></p></body>`;
      Object.assign(document.documentElement, { lang: settings.words.language, dir: settings.words.direction });
      document.title = document.getElementById("status").textContent = settings.words.saving;
      setFields(document.forms[0], { screen: settings.screen, hidden, ...outcome });
      submit(document.forms[0], true);
    },
  });
  // The task ended in another tab, or the participant withdrew there.
  addEventListener("heedlab:closed", ({ detail }) => detail.url == url && (detail.ended || detail.gone) && end());
  if (settings.no_blockers) watchBlocker(settings.ads, () => end({ ads_hidden: 1 }));
}

// Tells of anything that would screen this device out while there is still time to put it right.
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
  setInterval(warn, 1000);
  warn();
  return device;
}

const screenNumber = settings.screen ?? document.querySelector("[name=screen]")?.value;
if (screenNumber != null) reportLeaving(screenNumber);
if (settings.key) {
  runStimulus();
} else {
  const device = settings.screening && watchDevice(settings.screening);
  if (!device) heedlab.drain();
  addEventListener("pointerdown", notePress, true);
  addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target, button = event.submitter;
    if (form.dataset.sent) return;
    form.dataset.sent = 1;
    setFields(form, button?.name ? { [button.name]: button.value } : {});
    if (device && button?.value != "decline") setFields(form, device());
    submit(form);
  });
  document.querySelector("fieldset:has(.problem)")?.querySelector("input, textarea")?.focus({ preventScroll: true });
  document.querySelector(".problem")?.scrollIntoView({ block: "center" });
  const saving = document.getElementById("saving");
  if (saving) submit(saving, true);
}
