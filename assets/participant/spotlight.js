// Blurs the page except for a spot that the participant moves. The tracker records the pointer as ever, and
// `spot_path` in core/recordings/spotlight.py works out from that where the spot was, so the two must agree.
const SAME_SPOT_PX = 16; // a second click or tap this near to the first acts on the page
const VEIL_SLACK_PX = 400; // for a phone's window, which grows as its address bar slides away

// The veil is twice as large as the window, with the hole in its middle, so that it only slides and is never painted
// anew. But Chrome without a GPU misplaces the blur of a pinched page if the veil reaches beyond the screen. So it
// then fits the screen, and an outline hides whatever a gesture brings into view before the veil has followed.
const VEIL_CSS = `
  .frame { all: initial; position: fixed; inset: 0; z-index: 2147483646; pointer-events: none; }
  .veil { position: absolute; inset: 0; }
  .frame:not(.pinched) .veil { inset: calc(-100% - ${VEIL_SLACK_PX}px); right: -${VEIL_SLACK_PX}px; bottom: -${VEIL_SLACK_PX}px; will-change: translate; }
  .pinched { outline: 5000px solid #fff; outline-offset: -1px; }`;

// `style` is the veil's CSS, from core/studies/spotlight.py. Call this before anything else listens for clicks.
function showSpotlight({ style, follows }) {
  const moveSpot = addVeil(style);
  const on = (target, type, handler) => target.addEventListener(type, (event) => event.isTrusted && handler(event), true);
  let spot = null; // from the top left of what is on the screen, which pinching can make a part of the window
  let placedAt = null; // on the page, if a click or a tap put the spot there
  let onlyReveals = false;

  // What the tracker takes to be on the screen: its left, top, width and height in the window.
  function view() {
    const { offsetLeft, offsetTop, width, height, scale } = visualViewport;
    return scale > 1 ? [offsetLeft, offsetTop, width, height] : [0, 0, innerWidth, innerHeight];
  }
  function draw() {
    const [left, top, width, height] = view();
    const isOnScreen = spot && spot.x >= 0 && spot.y >= 0 && spot.x <= width && spot.y <= height;
    moveSpot(isOnScreen ? { x: spot.x + left, y: spot.y + top } : null);
  }
  function open(event, isPlaced) {
    const [left, top] = view();
    spot = { x: event.clientX - left, y: event.clientY - top };
    placedAt = isPlaced ? { x: event.pageX, y: event.pageY } : null;
    draw();
  }
  function shut() {
    spot = placedAt = null;
    draw();
  }

  const isFollowed = (event) => follows == "pointer" && event.pointerType != "touch";
  on(window, "pointermove", (event) => isFollowed(event) && open(event, false));
  on(window, "pointerout", (event) => event.relatedTarget || placedAt || shut());
  on(window, "pointerup", (event) => {
    const isSameSpot = placedAt && Math.hypot(event.pageX - placedAt.x, event.pageY - placedAt.y) <= SAME_SPOT_PX;
    onlyReveals = !isFollowed(event) && !isSameSpot;
    if (!isFollowed(event)) open(event, true);
  });
  on(document, "visibilitychange", shut);
  for (const type of ["resize", "scroll"]) on(visualViewport, type, draw);

  // To look is not to choose, so neither the task nor the tracker hears of a click that only moved the spot.
  on(window, "click", (event) => {
    const isByKey = !heedlab.isByPointer(event);
    if (!onlyReveals || isByKey || event.target.closest("[data-heed-finish]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  // Each of these would show a part of the page sharp, outside the spotlight.
  for (const type of ["dragstart", "contextmenu", "copy"]) on(window, type, (event) => event.preventDefault());

  document.querySelector("[data-heed-shutter]")?.remove();
}

// Lays the veil over the page, and returns the function that moves its hole to a point of the window, or shuts it.
function addVeil(style) {
  const root = document.documentElement;
  // The shadow tree keeps a saved page's styles off the veil, and the veil's changes from the tracker.
  const host = root.appendChild(document.createElement("heed-veil"));
  host.setAttribute("data-heed-clear", "");
  host.style.cssText = `all: initial !important; display: contents !important; zoom: ${1 / (root.currentCSSZoom ?? 1)} !important`;
  const shadow = host.attachShadow({ mode: "closed" });
  shadow.innerHTML = `<style>${VEIL_CSS} .veil { ${style} }</style><div class="frame"><div class="veil"></div></div>`;
  const frame = shadow.querySelector(".frame"), veil = shadow.querySelector(".veil");
  keepOnTop([frame, ...document.querySelectorAll(".finish:has([data-heed-finish]), heed-clock")]);

  function moveSpot(point) {
    const { offsetLeft: left, offsetTop: top, width, height, scale } = visualViewport;
    frame.classList.toggle("pinched", scale != 1);
    if (scale != 1) {
      frame.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
      veil.style.cssText = point ? `--spot-x: ${point.x - left}px; --spot-y: ${point.y - top}px` : "";
    } else {
      frame.style.cssText = "";
      veil.style.cssText = point ? `--spot-x: 50%; --spot-y: 50%; translate: ${point.x}px ${point.y}px` : "";
    }
  }
  moveSpot(null);
  return moveSpot;
}

// A page's own popovers and dialogs are above every z-index, and the last to open is on top.
function keepOnTop(layers) {
  function raise() {
    for (const layer of layers) {
      layer.popover = "manual";
      layer.togglePopover?.(false);
      layer.togglePopover?.(true);
    }
  }
  addEventListener("beforetoggle", (event) => layers.includes(event.target) || requestAnimationFrame(raise), true);
  raise();
}
