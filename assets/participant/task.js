// Runs a task on a stimulus: records, keeps the clock, and calls onEnd(outcome) once, when the task is over.
function runTask({ stream, emit, secondsLeft, spotlight, words, onEnd }) {
  const TICK_MS = 250;
  const CHOICES = "a, area, button, input[type=submit], input[type=button], input[type=image], [data-heed-slot]";
  const finish = document.querySelector("[data-heed-finish]");
  const clock = secondsLeft == null ? null : (document.querySelector("[data-heed-clock]") ?? addClock(words));
  let timer, over;

  if (spotlight) showSpotlight(spotlight);

  // Exploring is not choosing. This listener comes before the tracker's, which so records no click.
  addEventListener("click", (event) => over || (explore(event) && event.stopImmediatePropagation()), true);
  addEventListener("scroll", noteScrolled, true);
  const stop = heedlab.record(stream, emit);

  function end(outcome = {}) {
    if (over) return;
    over = true;
    clearInterval(timer);
    stop();
    onEnd(outcome);
  }

  // The tracker's listener came first, so it has the click already.
  addEventListener("click", (event) => {
    if (over) return;
    const ends = event.target.closest(finish ? "[data-heed-finish]" : CHOICES);
    if (ends || event.target.closest("a, area")) event.preventDefault();
    if (ends) end();
  }, true);
  for (const type of ["auxclick", "submit"]) addEventListener(type, (event) => over || event.preventDefault(), true);

  if (clock) {
    const deadline = performance.now() + secondsLeft * 1000;
    const tick = () => {
      const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
      const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
      const text = words.clock.replaceAll("{time}", time);
      if (clock.textContent != text) clock.textContent = text;
      if (!left) end();
    };
    timer = setInterval(tick, TICK_MS);
    tick();
  }
  return end;
}

// A clock in the window's corner, for a page that has no place for one. It moves nothing and takes no clicks.
function addClock(words) {
  const clock = document.documentElement.appendChild(document.createElement("heed-clock"));
  clock.setAttribute("data-heed-clock", "");
  clock.setAttribute("role", "timer");
  Object.assign(clock, { lang: words.language, dir: words.direction });
  clock.style.cssText = `all: initial; position: fixed; top: 8px; inset-inline-end: 8px; z-index: 2147483647; padding: 4px 12px;
    border-radius: 16px; background: #1b2430; color: #fff; font: 14px/22px system-ui, sans-serif;
    font-variant-numeric: tabular-nums; pointer-events: none`;
  return clock;
}

// Ignores the second half of a double click that began the task, at this place on the screen.
// Call this before the tracker listens, so that it never hears of such a press.
function ignoreSecondPress([x, y]) {
  const DOUBLE_CLICK_MS = 1000;
  const DOUBLE_CLICK_PX = 8;
  const until = performance.now() + DOUBLE_CLICK_MS;
  let hasPressedHere = false, isLeftOver = true; // a button that is already down was pressed on the last page
  const filter = (event) => {
    if (event.type == "pointerdown") {
      const isSamePlace = Math.hypot(event.screenX - x, event.screenY - y) <= DOUBLE_CLICK_PX;
      isLeftOver = isSamePlace && event.timeStamp < until;
    } else if (event.type == "mousedown") {
      isLeftOver ||= event.detail > 1 && !hasPressedHere;
      hasPressedHere ||= !isLeftOver;
    }
    const isByKeyOrScript = event.type == "click" && !heedlab.isByPointer(event);
    if (!isLeftOver || isByKeyOrScript) return;
    event.stopImmediatePropagation();
    if (event.type != "pointerdown") event.preventDefault();
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) addEventListener(type, filter, true);
}
