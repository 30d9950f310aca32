// Turns what happens on the page into numbered batches. Of typing, it keeps only that someone is there.
// A batch's fields have names of one letter, which core/recordings/batches.py explains.
// To keep the script small, `last != (last = value)` both remembers a value and tells whether it has changed.
// The kinds of event, as core/recordings/recording.py numbers them.
const MOVE = 0, CLICK = 1, HOVER = 2, DOWN = 3, UP = 4, SCROLL = 5, RESIZE = 6;
const FOCUS = 7, BLUR = 8, SHOW = 9, HIDE = 10, LEAVE = 11, SELECT = 12, END = 13;
const LOOK_MS = 200; // how often the page is looked at
const BATCH_MS = 2000;
const PRESENCE_MS = 2000;
const BATCH_EVENTS = 250, BATCH_LAYOUT_CHARACTERS = 20000; // a batch with more is sent at once
// A later part that follows more than the slots sets this function. It is called as a recording begins, and returns
// a list of what it follows: each has a box(), and a look(settled) that is called at every look at the page.
let watchMore;

// Whether a click came from a pointer, and not from a key or a script. Firefox counts Enter on a link as one click.
const isByPointer = (click) => click.detail > 0 && click.pointerType != "";

function pathOf(element) {
  const steps = [];
  for (; element?.parentElement && steps.length < 4; element = element.parentElement) {
    if (element.id) return ["#" + element.id, ...steps].join("/").slice(0, 200);
    let place = 1;
    for (let other = element; (other = other.previousElementSibling); ) place += other.tagName == element.tagName;
    steps.unshift(element.localName + (place > 1 ? `[${place}]` : ""));
  }
  return steps.join("/").slice(0, 200) || "html";
}

// Calls emit(batch) every two seconds and whenever the page may go. `nameImpression(element, name)` gives the name
// that a slot is recorded under. Returns the function that ends the recording, with a last look unless told not to.
function record(stream, emit, nameImpression = (element, name) => name) {
  const start = performance.now();
  const listeners = new AbortController();
  const on = (target, type, handler) =>
    target.addEventListener(type, handler, { capture: true, passive: true, signal: listeners.signal });
  const pointers = { mouse: 0, touch: 0, pen: 0 };
  let events = [], extras = {}, number = 0, time = 0, credit = 3, movedAt = 0, inputAt = 0, layoutCharacters = 0;
  let scroll, size, pointer, hovered, shown, focused, page;

  const now = (stamp = performance.now()) => (time = max(time, round(stamp - start)));

  function flush(more) {
    const batch = { s: stream, n: number, k: [], t: [], x: [], y: [], ...extras, ...more };
    if (!events.length && Object.keys(batch).length == 6) return; // it has only the six fields above
    let before = [0, 0, 0, 0];
    for (const event of events) {
      batch.k.push(event[0]);
      batch.t.push(event[1] - before[1]);
      batch.x.push(event[2] - before[2]);
      batch.y.push(event[3] - before[3]);
      if (event[4]) (batch.g ??= []).push(event[4].toWellFormed?.() ?? event[4]);
      before = event;
    }
    events = [];
    extras = {};
    layoutCharacters = 0;
    number++;
    emit(batch);
  }

  function add(kind, x = 0, y = 0, stamp, path) {
    if (events.length >= BATCH_EVENTS) flush();
    events.push([kind, now(stamp), round(x), round(y), path]);
    if (kind != HOVER) inputAt = time;
  }

  function report(field, value) {
    (extras[field] ??= []).push(value);
    layoutCharacters += JSON.stringify(value).length;
    if (layoutCharacters > BATCH_LAYOUT_CHARACTERS) flush();
  }
  const survey = surveyPage(listeners.signal);
  const slots = watchSlots(survey, (changes) => report("v", [time, changes]), nameImpression);

  // A pointer's place on the page already includes scrolling that has had no event yet, so that goes first.
  function noteView(stamp) {
    forget();
    const [left, top, right, bottom] = viewBox(), width = right - left, height = bottom - top;
    if (size != (size = width + "," + height)) add(RESIZE, width, height, stamp);
    if (scroll != (scroll = left + "," + top)) add(SCROLL, left, top, stamp), slots.follow();
  }

  // A finger is no cursor: only its presses are kept, and it is gone as soon as it has made one.
  function point(kind, event, path) {
    const type = event.pointerType, isTouch = type == "touch";
    if (!event.isTrusted || (isTouch && (kind == MOVE || kind == HOVER))) return;
    noteView(event.timeStamp);
    // A frame keeps the pointer's moves to itself, so the pointer stays where it came in: just inside.
    const [left, top, right, bottom] = event.target.localName == "iframe" ? ownBox(event.target) : EVERYWHERE;
    const x = min(max(event.pageX, left + 1), right - 1), y = min(max(event.pageY, top + 1), bottom - 1);
    add(kind, x, y, event.timeStamp, path);
    if (isTouch) add(LEAVE, 0, 0, event.timeStamp);
    if (type in pointers) {
      const count = ++pointers[type];
      if (!pointer || count > pointers[pointer]) extras.d = pointer = type;
    }
  }

  on(window, "pointermove", (event) => {
    // Sixty a second, with slack for jitter. A move over that rate takes the place of the one before.
    // `credit` is how many moves may still be kept. It grows by 0.06 a millisecond, up to three.
    credit = min(3, credit + (event.timeStamp - movedAt) * 0.06);
    movedAt = event.timeStamp;
    if (credit < 1 && events.at(-1)?.[0] == MOVE) events.pop();
    else credit = max(0, credit - 1);
    point(MOVE, event);
  });
  on(window, "pointerover", (event) => {
    const element = event.target.closest?.(`:not(${WORD})`);
    if (hovered != (hovered = element)) point(HOVER, event, pathOf(element));
  });
  on(window, "pointerout", (event) => {
    if (!event.relatedTarget) (hovered = null), add(LEAVE);
  });
  on(window, "pointerdown", (event) => point(DOWN, event));
  on(window, "pointerup", (event) => point(UP, event));
  on(window, "click", (event) => {
    watch();
    if (isByPointer(event) || !event.isTrusted) return point(CLICK, event, pathOf(event.target));
    // From the keyboard a click has no position, so it takes the middle of its element.
    const [left, top, right, bottom] = ownBox(event.target);
    add(CLICK, (left + right) / 2, (top + bottom) / 2, event.timeStamp, pathOf(event.target));
  });
  on(window, "scroll", () => noteView());
  on(visualViewport, "scroll", () => noteView());
  // Typing, or scrolling a pane inside the page, shows that someone is there. That is noted too seldom to give a rhythm.
  for (const type of ["keydown", "wheel"]) {
    on(window, type, (event) => event.isTrusted && focused && event.timeStamp - start - inputAt > PRESENCE_MS && add(FOCUS));
  }

  function focus(has) {
    if (focused !== (focused = has)) add(has ? FOCUS : BLUR);
  }
  // A click in a frame blurs the window, but not the page, and Firefox says so only after the event.
  // From then on no event tells, so `watch` asks.
  const noteFocus = () => shown && focus(document.hasFocus());
  on(window, "focus", (event) => event.target == window && focus(true));
  on(window, "blur", () => setTimeout(noteFocus));

  function show(visible) {
    if (shown === (shown = visible)) return;
    add(visible ? SHOW : HIDE);
    if (visible) add((focused = document.hasFocus()) ? FOCUS : BLUR);
    flush(visible ? {} : { z: true });
  }
  on(document, "visibilitychange", () => show(!document.hidden));
  on(window, "pageshow", () => show(!document.hidden));
  on(window, "pagehide", () => show(false));

  const others = watchMore?.({ on, now, add, report, survey }) ?? [];
  function watch(settled) {
    noteView(now() + start);
    slots.look(others.map((other) => other.box()));
    for (const other of others) other.look(settled === true);
    const { scrollWidth, scrollHeight } = document.documentElement;
    if (page != (page = scrollWidth + "," + scrollHeight)) extras.p = [scrollWidth, scrollHeight];
    if (document.activeElement?.localName == "iframe") noteFocus();
  }
  on(window, "resize", watch);
  // Until a pointer is used, the device's main one stands for it.
  if (matchMedia("(pointer:coarse)").matches) extras.d = "touch";
  watch(true);
  show(!document.hidden);
  const timers = [
    setInterval(() => shown && watch(), LOOK_MS),
    setInterval(() => (shown ? flush() : events.length && flush({ z: true })), BATCH_MS),
  ];

  return (look = true) => {
    if (listeners.signal.aborted) return;
    listeners.abort();
    timers.forEach(clearInterval);
    if (look) watch(true);
    add(END);
    flush({ z: true });
  };
}
