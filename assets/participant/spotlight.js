// Blurs the page except for a spot that the participant moves. The tracker records the pointer as ever, and
// `spot_path` in core/recordings/spotlight.py works out from that where the spot was, so the two must agree.
const SAME_SPOT_PX = 16; // a second click or tap this near to the first acts on the page
const SETTLE_MS = 150; // a pinched page that has not moved for this long is at rest
const PANE_PX = 128; // larger panes are slower to redraw, and smaller ones show more seams

// The veil is made of panes that fill just the screen, because Chrome and Firefox let the sharp page through a pane
// that reaches beyond it. An outline hides whatever comes into view before they have followed. With a GPU there is
// one pane. Without one there are many, because the whole of a pane is blurred anew for any change in it.
// For that reason too the outline is a layer of its own, below the panes: on the frame, each move would redraw it.
const VEIL_CSS = `
  .frame { all: initial; position: fixed; z-index: 2147483646; pointer-events: none; transform-origin: 0 0; }
  .frame::before { content: ""; position: absolute; inset: 0; outline: 5000px solid #fff; will-change: translate; }
  .veil { position: absolute; will-change: translate; }
  .veil:not(.open) { -webkit-mask-image: none; mask-image: none; }
  .hairline { display: none; border: 0.01px solid; }
  .pinched::before { outline-offset: -1px; }
  .unsettled { background: #fff; }
  .unsettled .veil { display: none; }`;

// The settings are from `veil_settings` in core/studies/veil.py. Call this before anything else listens for clicks.
function showSpotlight({ follows, ...look }) {
  const moveSpot = addVeil(look);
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
  on(window, "resize", draw);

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
function addVeil({ style, reach }) {
  const root = document.documentElement, hasGpu = drawsOnGpu();
  // The shadow tree keeps a saved page's styles off the veil, and the veil's changes from the tracker.
  const host = root.appendChild(document.createElement("heed-veil"));
  host.setAttribute("data-heed-clear", "");
  host.style.cssText = `all: initial !important; display: contents !important; zoom: ${1 / (root.currentCSSZoom ?? 1)} !important`;
  const shadow = host.attachShadow({ mode: "closed" });
  shadow.innerHTML = `<style>${VEIL_CSS} .veil { ${style} }</style><div class="frame"></div><div class="hairline"></div>`;
  const frame = shadow.querySelector(".frame");
  keepOnTop([frame, ...document.querySelectorAll(".finish:has([data-heed-finish]), heed-clock")]);
  let laidFor, moveHole, settling;

  // Developer tools imitate a dense screen by scaling the page. The thinnest border is still one real pixel.
  function emulatedScale() {
    const pixel = parseFloat(getComputedStyle(shadow.querySelector(".hairline")).borderTopWidth);
    return Math.round(devicePixelRatio * pixel * 100) / 100 || 1;
  }

  // The panes follow a pinch a frame late, which would show the page sharp. So it is blank until it rests.
  function blankWhilePinching() {
    if (visualViewport.scale == 1) return;
    frame.classList.add("unsettled");
    clearTimeout(settling);
    settling = setTimeout(() => frame.classList.remove("unsettled"), SETTLE_MS);
  }
  if (!hasGpu) for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, blankWhilePinching);

  function moveSpot(point) {
    const { offsetLeft: left, offsetTop: top, width, height, scale } = visualViewport;
    // Chrome without a GPU misplaces the blur of a scaled pane, so the scale is undone and made up for by zoom.
    const zoom = hasGpu ? 1 : scale * emulatedScale();
    frame.classList.toggle("pinched", scale != 1);
    frame.style.cssText = `left: ${left / zoom}px; top: ${top / zoom}px; width: ${width}px; height: ${height}px;
      zoom: ${zoom}; scale: ${1 / zoom}`;
    if (laidFor != `${width} x ${height}`) {
      laidFor = `${width} x ${height}`;
      moveHole = layPanes(frame, width, height, hasGpu ? Math.max(width, height) : PANE_PX, reach);
    }
    moveHole(point && { x: point.x - left, y: point.y - top });
  }
  moveSpot(null);
  return moveSpot;
}

// Fills the frame with panes, and returns the function that moves the hole to a point of the frame, or shuts it.
// `reach` is how far the hole and its rim extend from their centre, across and down.
function layPanes(frame, width, height, size, [across, down]) {
  const panes = [];
  frame.replaceChildren();
  for (let top = 0; top < height; top += size) {
    for (let left = 0; left < width; left += size) {
      const pane = frame.appendChild(document.createElement("div"));
      pane.className = "veil";
      pane.style.cssText = `left: ${left}px; top: ${top}px; width: ${Math.min(size, width - left)}px; height: ${Math.min(size, height - top)}px`;
      panes.push({ pane, left, top });
    }
  }
  return (point) => {
    for (const { pane, left, top } of panes) {
      const x = point?.x - left, y = point?.y - top;
      const isReached = x > -across && x < size + across && y > -down && y < size + down;
      if (!pane.classList.toggle("open", isReached)) continue;
      pane.style.setProperty("--spot-x", `${x}px`);
      pane.style.setProperty("--spot-y", `${y}px`);
    }
  };
}

// A page cannot ask how it is drawn, but a browser that draws it without a GPU has none for WebGL either.
function drawsOnGpu() {
  const gl = document.createElement("canvas").getContext("webgl", { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const renderer = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return !/swiftshader|llvmpipe|software|basic render/i.test(renderer);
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
