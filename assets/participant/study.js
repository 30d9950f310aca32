// Runs on every participant page: starts its task or its form, and turns the page without losing anything.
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

const SLOW_SERVER_MS = 4000; // after this long, the participant is told that the page is waiting
const ASK_AGAIN_MS = 1000;

// A form that is posted while the server is away would end on the browser's error page.
async function submit(form, needsBatches) {
  const status = document.getElementById("status");
  const slow = setTimeout(() => (status.textContent = settings.words.waiting), SLOW_SERVER_MS);
  if (needsBatches) await heedlab.drain();
  const isUp = () => fetch("/healthz", { cache: "no-store" }).then((response) => response.ok, () => false);
  while (!(await isUp())) await sleep(ASK_AGAIN_MS);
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

// Any page but a stimulus: consent, instructions, questions or an ending.
function runForm() {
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

const screenNumber = settings.screen ?? document.querySelector("[name=screen]")?.value;
if (screenNumber != null) reportLeaving(screenNumber);
if (settings.key) runStimulus();
else runForm();
