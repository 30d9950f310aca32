// On a researcher's own site: a script tag with data-study records each page view while the visitor consents.
const CONSENT = "data-heed-consent";
const VISITOR_LIFE_MS = 365 * 864e5; // a year
const SETTLING_MS = 1000; // how long a page may take to be redirected, or to follow its address
const secret = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// The query may hold personal data, so it is no part of a page's name.
const pageName = () => location.pathname + (/^#!?\/[^?]*/.exec(location.hash) ?? "");

// Returns the function that sends a page view's batches. They describe the view until the server knows it.
function sender(server, { study, stimulus, condition }, page, onRefused) {
  const key = secret(), name = "heedlab-visitor:" + study;
  const about = { stimulus: [...(stimulus ?? page)].slice(0, 200).join(""), condition };
  storage((store) => {
    if (!(Date.now() - parseInt(store[name]) < VISITOR_LIFE_MS)) store[name] = `${Date.now()}-${secret()}`;
    about.visitor = store[name];
  });
  let known;
  function onAnswer({ refused, error, recording, participant }) {
    if (refused) onRefused(), console.warn("Heedlab: " + error);
    else if (!known) dispatchEvent(new CustomEvent("heedlab:started", { detail: { recording, participant } }));
    known ||= !refused;
  }
  return (batch) =>
    known
      ? post(`${server}/c/${key}`, batch, onAnswer)
      : post(`${server}/api/v1/studies/${study}/visits/${key}`, batch, onAnswer, about);
}

// Records one page view, and holds its batches back until it has settled. A router may change the address
// before the page: if a slot goes before `settledAt`, it was the last page's, and the view begins again.
function pageView(server, settings, restart, settledAt, routed) {
  const page = pageName(), early = [];
  const inherited = routed ? slotElements().filter(isShown).map((slot) => [slot, marksOf(slot)]) : [];
  let send, dropped;
  function emit(batch) {
    early.push(batch);
    if (batch.z || send) release();
  }
  function release() {
    clearInterval(timer);
    if (dropped) return;
    send ??= sender(server, settings(), page, () => ((dropped = true), stop()));
    early.splice(0).forEach(send);
  }
  const timer = setInterval(() => {
    if (inherited.some(([slot, marks]) => !isShown(slot) || isReplaced(marks, marksOf(slot)))) restart(true, settledAt);
    else if (performance.now() > settledAt) release();
  }, 50);
  let full;
  const { nameImpression, countShowing } = impressions(() => (full ??= setTimeout(() => restart())));
  const stop = record(1, emit, nameImpression);
  return (look, dropIfUnsettled) => {
    clearTimeout(full);
    dropped ||= dropIfUnsettled && !send;
    stop(look);
    // A view that ended before it settled is too short for an estimate, so it leaves its ads to the next.
    if (!dropped && performance.now() > settledAt) countShowing();
  };
}

function followSite(server, settings) {
  const root = document.documentElement;
  let end, consented, page = pageName(), query = location.search;
  const leave = (...how) => (end = void end?.(...how));

  function begin(routed, settledAt = performance.now() + SETTLING_MS) {
    if (consented && document.readyState != "loading" && !document.hidden) {
      end ??= pageView(server, settings, restart, settledAt, routed);
    }
  }
  function restart(dropIfUnsettled, settledAt) {
    leave(false, dropIfUnsettled);
    begin(true, settledAt);
  }
  function follow() {
    const before = consented;
    consented = /^(|true|yes|1|granted)$/i.test(root.getAttribute(CONSENT));
    if (consented) return begin();
    leave();
    if (before) storage((store) => store.removeItem("heedlab-visitor:" + settings().study));
  }
  new MutationObserver(follow).observe(root, { attributeFilter: [CONSENT] });
  for (const type of ["DOMContentLoaded", "pageshow", "visibilitychange"]) addEventListener(type, follow);
  addEventListener("pagehide", () => leave(), true);
  follow();

  // A query that is replaced in place is a filter or a tidied link. A path that is, is a redirect.
  function navigated(replaced) {
    const newPage = page != (page = pageName()), newQuery = query != (query = location.search);
    if (newPage || (newQuery && !replaced)) restart(replaced);
  }
  for (const method of ["pushState", "replaceState"]) {
    const original = history[method];
    history[method] = (...args) => {
      original.apply(history, args);
      queueMicrotask(() => navigated(method == "replaceState")); // so that no error here can break the router
    };
  }
  addEventListener("popstate", () => navigated(), true);
  window.navigation?.addEventListener?.("currententrychange", (event) => navigated(event.navigationType == "replace"));
}

// However often a study's tag is included, one copy records, with the settings of the latest.
const tag = document.currentScript, tags = window.heedlab?.tags ?? {};
window.heedlab = { record, tags };
if (tag?.dataset.study) {
  const server = new URL(tag.src).origin, id = server + "/" + tag.dataset.study, running = tags[id];
  tags[id] = tag;
  if (!running) followSite(server, () => tags[id].dataset);
}
