// Runs a task on a stimulus: records, keeps the clock, and calls onEnd(outcome) once, when the task is over.
function runTask({ stream, emit, secondsLeft, spotlight, words, onEnd }) {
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
    timer = setInterval(tick, 250);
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

// Whether a click only opens, turns or fills in something. A saved page has lost its scripts, so this also
// does what they would have done, where that can be told.
function explore(event) {
  const FIELDS = "select, textarea, label, input:not([type=submit], [type=button], [type=image])";
  const OPENERS = "[aria-expanded], [aria-haspopup]:not([aria-haspopup=false]), [role=tab], [popovertarget]";
  const control = event.target.closest(`a, button, summary, [role=button], ${FIELDS}, ${OPENERS}`);
  if (control?.matches(`summary, [popovertarget], ${FIELDS}`)) return true;
  const arrow = carouselArrow(event.target);
  if (!arrow && !control?.matches(OPENERS)) return false;
  event.preventDefault();
  if (arrow) arrow.row?.scrollBy({ left: arrow.direction * arrow.row.clientWidth * 0.8, behavior: "smooth" });
  else toggle(control);
  return true;
}

// An arrow is a small control that is named for a direction, in a carousel or beside a row that scrolls.
function carouselArrow(target) {
  const LARGEST_ARROW_PX = 160;
  const CAROUSELS = "[class*=carousel i], [class*=slider i], [class*=swiper i], [aria-roledescription=carousel], g-scrolling-carousel";
  const scrolls = (row) => row.scrollWidth > row.clientWidth + 1 && getComputedStyle(row).overflowX != "visible" &&
    row.clientWidth > LARGEST_ARROW_PX && row.querySelectorAll("*").length > 2;
  for (let arrow = target; arrow && arrow.getBoundingClientRect().width <= LARGEST_ARROW_PX; arrow = arrow.parentElement) {
    const name = [arrow.localName, arrow.getAttribute("class"), arrow.ariaLabel].join(" ");
    const way = name.match(/(?:\b|_)(next|prev|previous)(?:\b|_)|(?:arrow|scroll|chevron)[-_ ]?(?:(right)|left)|(?:(right)|left)[-_ ]?(?:arrow|button)/i);
    if (!way) continue;
    const around = [arrow.parentElement, arrow.parentElement?.parentElement];
    const carousel = arrow.parentElement?.closest(CAROUSELS);
    const row = [...around, carousel].flatMap((box) => (box && box != document.body ? [...box.querySelectorAll("*")] : [])).find(scrolls);
    if (row?.contains(arrow) && arrow.closest("a")) continue; // an ornament on one of the row's own links
    if (!row && !carousel) continue;
    // In a row that runs from right to left, the next item is to the left.
    const [, order, ...right] = way;
    const isRightToLeft = getComputedStyle(row ?? carousel).direction == "rtl";
    const goesRight = order ? (order.toLowerCase() == "next") != isRightToLeft : right.some(Boolean);
    return { row, direction: goesRight ? 1 : -1 };
  }
}

// Shows or hides what a control says that it opens.
function toggle(control) {
  const panel = document.getElementById(control.getAttribute("aria-controls"));
  if (!panel || !control.hasAttribute("aria-expanded")) return;
  const opens = control.ariaExpanded != "true";
  control.ariaExpanded = opens;
  panel.hidden = !opens;
  panel.style.setProperty("display", opens ? "block" : "none", "important");
}

// Lets the built-in carousel's styles hide an arrow that has nowhere to go.
function noteScrolled({ target: row }) {
  if (!row.matches?.(".carousel > .tiles")) return;
  const atEnd = Math.abs(row.scrollLeft) + row.clientWidth >= row.scrollWidth - 1;
  if (row.scrollLeft) row.parentElement.dataset.scrolled = atEnd ? "end" : "some";
  else delete row.parentElement.dataset.scrolled;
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
