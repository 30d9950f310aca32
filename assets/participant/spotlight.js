// Blurs the page except for a spot that the participant moves. The tracker records the pointer as ever, and
// `spot_path` in core/recordings/spotlight.py works out from that where the spot was, so the two must agree.
const SAME_SPOT_PX = 16; // a second click or tap this near to the first acts on the page
const VEIL_SLACK_PX = 400; // for a phone's window, which grows as its address bar slides away

// `style` is the veil's CSS, from core/studies/spotlight.py. Call this before anything else listens for clicks.
function showSpotlight({ style, follows }) {
  const moveSpot = addVeil(style);
  const on = (target, type, handler) => target.addEventListener(type, (event) => event.isTrusted && handler(event), true);
  let spot = null; // from the top left of what is on the screen, which pinching can make a part of the window
  let placedAt = null; // on the page, if a click or a tap put the spot there
  let onlyReveals = false;

  function draw() {
    const { offsetLeft, offsetTop, width, height, scale } = visualViewport;
    const [right, bottom] = scale > 1 ? [width, height] : [innerWidth, innerHeight];
    const isOnScreen = spot && spot.x >= 0 && spot.y >= 0 && spot.x <= right && spot.y <= bottom;
    moveSpot(isOnScreen ? { x: spot.x + offsetLeft, y: spot.y + offsetTop } : null);
  }
  function open(event, isPlaced) {
    spot = { x: event.clientX - visualViewport.offsetLeft, y: event.clientY - visualViewport.offsetTop };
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
    const isByKey = !event.detail;
    if (!onlyReveals || isByKey || event.target.closest("[data-heed-finish]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
  // Each of these would show a part of the page sharp, outside the spotlight.
  for (const type of ["dragstart", "contextmenu", "copy"]) on(window, type, (event) => event.preventDefault());

  document.querySelector("[data-heed-shutter]")?.remove();
}

// Lays the veil over the page, and returns the function that moves its hole to a point of the window, or shuts it.
// The veil is twice as large as the window, with the hole in its middle. So it only slides, and is never drawn anew.
function addVeil(style) {
  const root = document.documentElement;
  // The shadow tree keeps a saved page's styles off the veil, and the veil's changes from the tracker.
  const host = root.appendChild(document.createElement("heed-veil"));
  host.setAttribute("data-heed-clear", "");
  host.style.cssText = `all: initial !important; display: contents !important; zoom: ${1 / (root.currentCSSZoom ?? 1)} !important`;
  const veil = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("div"));
  const size = `calc(200% + ${2 * VEIL_SLACK_PX}px)`;
  veil.style.cssText = `all: initial; position: fixed; left: 0; top: 0; width: ${size}; height: ${size};
    z-index: 2147483646; will-change: transform; ${style}`;

  // A page's own popovers and dialogs are above every z-index, and the last to open is on top.
  const layers = [veil, ...document.querySelectorAll(".finish:has([data-heed-finish]), heed-clock")];
  function raise() {
    for (const layer of layers) {
      layer.popover = "manual";
      layer.togglePopover?.(false);
      layer.togglePopover?.(true);
    }
  }
  addEventListener("beforetoggle", (event) => layers.includes(event.target) || requestAnimationFrame(raise), true);
  raise();

  function moveSpot(point) {
    for (const name of ["--spot-x", "--spot-y"]) veil.style.setProperty(name, point ? "50%" : "");
    if (point) veil.style.transform = `translate(${point.x}px, ${point.y}px) translate(-50%, -50%)`;
    else veil.style.transform = "translate(-25%, -25%)";
  }
  moveSpot(null);
  return moveSpot;
}
