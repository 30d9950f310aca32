// Holds each batch, in memory and in local storage, until the server says that it has committed it.
const PREFIX = "heedlab:";
const SMALL_BODY_CHARACTERS = 8000;
const TIMEOUT_MS = 30000;
const FIRST_PAUSE_MS = 400, LONGEST_PAUSE_MS = 5000; // before another try; each failure doubles it
const MOST_AT_ONCE = 4; // requests
const held = new Map(); // id -> [url, body, onAnswer]
const flying = new Set(); // the ids of those that are being sent
const waiting = []; // functions to call once nothing is held
// Browsers under a program's control, and crawlers that run scripts, say so.
const automated = navigator.webdriver || /Headless|Lighthouse|bot\/|spider|crawler|\+http/i.test(navigator.userAgent);
let pause = 0, retry, leaving, opened;
let keepElsewhere; // if a later part sets it, it is given the batches that storage would not take

// Storage may be blocked or full.
const storage = (use) => {
  try {
    use(localStorage);
    return true;
  } catch {}
};

const save = (id, item) => storage((store) => (store[id] = JSON.stringify(item)));

// Takes over what an earlier page, or another tab, has not yet delivered.
function adopt() {
  storage((store) => {
    for (const id of Object.keys(store)) if (id.startsWith(PREFIX)) held.set(id, JSON.parse(store[id]));
  });
  if (opened) return;
  opened = true;
  addEventListener("online", resume);
  addEventListener("pageshow", () => (leaving = false));
  addEventListener("pagehide", () => {
    leaving = true;
    resume();
    const unsaved = [...held].filter(([id, item]) => !save(id, item));
    if (unsaved.length) keepElsewhere?.(unsaved);
  });
}

function resume() {
  clearTimeout(retry);
  retry = 0;
  pump();
}

async function send(id, [url, body, onAnswer]) {
  flying.add(id);
  let answer;
  try {
    // Requests that outlive the page share 64 KB, so big ones ask for that only when it is their last chance.
    const keepalive = leaving || body.length < SMALL_BODY_CHARACTERS;
    const options = { method: "POST", body, keepalive, credentials: "omit", referrerPolicy: "no-referrer" };
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
    // Only the collector's own word counts: a proxy's page is neither receipt nor refusal.
    const ended = response.status == 205;
    answer = ended || response.status == 204 ? { stored: true, ended } : await response.json();
  } catch {}
  flying.delete(id);
  if (answer?.stored || answer?.refused) {
    pause = 0;
    held.delete(id);
    storage((store) => store.removeItem(id));
    onAnswer?.(answer);
    if (answer.ended || answer.refused) dispatchEvent(new CustomEvent("heedlab:closed", { detail: { url, ...answer } }));
    pump();
  } else if (!retry) {
    pause = min(LONGEST_PAUSE_MS, pause * 2 || FIRST_PAUSE_MS);
    retry = setTimeout(resume, pause * (0.5 + Math.random()));
  }
}

// Sends what is held and not yet on its way.
function pump() {
  for (const [id, item] of held) {
    if (!leaving && (retry || flying.size >= MOST_AT_ONCE)) break;
    if (!flying.has(id)) send(id, item);
  }
  if (!held.size) waiting.splice(0).forEach((done) => done());
}

// Holds a batch and sends it. With `about`, the batch travels inside that description of its page view.
function post(url, batch, onAnswer, about) {
  if (automated) batch.a = true;
  const id = PREFIX + [url, batch.s, batch.n];
  const item = [url, JSON.stringify(about ? { ...about, batch } : batch), onAnswer];
  if (!opened) adopt();
  held.set(id, item);
  save(id, item);
  if (batch.z) resume();
  else pump();
}

// Resolves once this browser holds no batch.
const drain = () =>
  new Promise((done) => {
    adopt();
    waiting.push(done);
    pump();
  });
