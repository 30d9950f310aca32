// Clicks that explore a stimulus and choose nothing: on folded text, fields, menus and carousels' arrows.

// Whether a click only opens, turns or fills in something. A saved page has lost its scripts, so this also
// does what they would have done, where that can be told.
function explore(event) {
  const SHARE_TURNED = 0.8; // of a carousel's width, at each press of an arrow
  const FIELDS = "select, textarea, label, input:not([type=submit], [type=button], [type=image])";
  const OPENERS = "[aria-expanded], [aria-haspopup]:not([aria-haspopup=false]), [role=tab], [popovertarget]";
  const control = event.target.closest(`a, button, summary, [role=button], ${FIELDS}, ${OPENERS}`);
  if (control?.matches(`summary, [popovertarget], ${FIELDS}`)) return true;
  const arrow = carouselArrow(event.target);
  if (!arrow && !control?.matches(OPENERS)) return false;
  event.preventDefault();
  if (arrow) arrow.row?.scrollBy({ left: arrow.direction * arrow.row.clientWidth * SHARE_TURNED, behavior: "smooth" });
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
