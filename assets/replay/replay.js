// The whole path of a recording over its page, and its replay. It needs stage.js.
// The data comes from `playback` in core/results/replay.py.

const SPEEDS = [0.5, 1, 2, 4, 8];
const TRAIL_MS = 2500;
const FIXATION_FADE_MS = 600;
const TALLEST_PX = 600;
const MOST_TICKS = 200; // clicks that are marked on the time line
const LARGEST_FIXATION_PX = 45; // the radius of a fixation's circle, whose area grows with its duration
const KEY_STEP_MS = 1000;
const LONGEST_FRAME_MS = 1000; // so that playing does not jump ahead after the tab was hidden
const SAME_SHAPE = 0.02; // two windows whose widths over their heights differ by less have the same shape

function shape(parent, tag, className, attributes = {}) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries({ class: className, ...attributes })) element.setAttribute(name, value);
  return element;
}

function centre(circles, points) {
  points.forEach(([, x, y], index) => {
    circles[index].setAttribute("cx", x);
    circles[index].setAttribute("cy", y);
  });
}

function clock(ms) {
  const tenths = Math.round(ms / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

function drawReplay(holder, { page, duration, frames, layouts, clicks, fixations, whole: carried, veil, byTouch, scrollKnown }) {
  const asRecorded = { frames, clicks, fixations };
  const onWholePage = { ...asRecorded, ...carried };
  const bar = add(holder, "div", "bar");
  const play = add(bar, "button", "play", "Play");
  const track = add(bar, "div", "track");
  const scrubber = Object.assign(add(track, "input"), { type: "range", max: duration, value: 0, ariaLabel: "Time" });
  const time = add(bar, "span", "clock");
  const speed = Object.assign(add(bar, "select"), { ariaLabel: "Speed" });
  for (const times of SPEEDS) speed.add(new Option(`${times}×`, times, times === 1, times === 1));
  const whole = add(bar, "button", "", "Whole path");
  for (const [t] of clicks.slice(0, MOST_TICKS)) {
    add(track, "span", "tick").style.left = `calc(8px + (100% - 16px) * ${t / (duration || 1)})`;
  }

  const stage = createStage(holder, page);
  const blur = veil && add(stage.under, "div", "veil");
  const svg = shape(stage.sheet, "svg", "");
  const gaze = fixations.map(([, , , ms]) => shape(svg, "circle", "fixation", { r: Math.min(Math.sqrt(ms), LARGEST_FIXATION_PX) }));
  const path = shape(svg, "path", "path");
  const first = onWholePage.frames.find((frame) => frame[1] !== null);
  const start = first && shape(svg, "circle", "start", { cx: first[1], cy: first[2], r: 8 });
  const rings = clicks.map(() => shape(svg, "circle", "click", { r: 16 }));
  const cursor = shape(svg, "path", "cursor", { d: "M0 0v19l5-4.5 3.5 7.5 3-1.5-3.5-7h6.5z" });

  const key = add(holder, "div", "key");
  for (const [name, label, colour, present] of [
    ["path", "Cursor path", "#6a00a8", !byTouch],
    ["clicks", byTouch ? "Taps" : "Clicks", "#d55e00", clicks.length],
    ["fixations", "Eye-tracker fixations", "#009e73", fixations.length],
    ["veil", "Blur, as the participant saw it while playing", "#8a94a0", veil],
    ["slots", veil ? "Slots" : "Slots, with estimated chance of being noticed", "#1f6aa5", page.slots.length],
  ]) {
    if (!present) continue;
    const item = add(key, "label");
    const box = Object.assign(add(item, "input"), { type: "checkbox", checked: true });
    box.onchange = () => holder.classList.toggle(`no-${name}`, !box.checked);
    add(item, "i").style.background = colour;
    item.append(label);
  }
  const note = add(key, "span", "note");

  let now = null; // null shows the whole path
  let ticked = null; // while playing, when the last frame was drawn
  let request; // the animation frame that is waited for
  let laid; // names the layout that the stage has now
  const show = (element, shown) => element && (element.style.display = shown ? "" : "none");

  function frameAt(t) {
    let [low, high] = [0, frames.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (frames[middle][0] <= t) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  function trace(points) {
    let pen = "M";
    let d = "";
    for (const [, x, y] of points) {
      if (x !== null) d += `${pen}${x} ${y}`;
      pen = x === null ? "M" : "L";
    }
    path.setAttribute("d", d);
  }

  // The veil covers the window. Its scale is undone and made up for by zoom, as Chrome without a GPU misplaces a scaled blur.
  function drawVeil(spot, [left, top, right, bottom]) {
    blur.hidden = !spot;
    if (!spot) return;
    const hole = spot[0] === null ? "" : `--spot-x: ${spot[0] - left}px; --spot-y: ${spot[1] - top}px;`;
    blur.style.cssText = `${veil.style} ${hole} width: ${right - left}px; height: ${bottom - top}px;
      left: ${left / stage.scale}px; top: ${top / stage.scale}px; zoom: ${stage.scale}; scale: ${1 / stage.scale}`;
  }

  function draw() {
    const all = now === null;
    const index = all ? frames.length - 1 : frameAt(now);
    const [, x, y, scrollX, scrollY, width, height, layout, focused] = frames[index];
    holder.classList.toggle("playing", !all);
    const away = !focused && index < frames.length - 1; // leaving the page is what ends a recording
    holder.classList.toggle("blurred", away);
    whole.ariaPressed = all;
    play.textContent = ticked === null ? "Play" : "Pause";
    scrubber.value = now ?? 0;
    time.textContent = scrubber.ariaValueText = `${clock(now ?? 0)} / ${clock(duration)}`;
    note.textContent = away ? "The window was not in focus." : scrollKnown ? "" : "Scrolling is estimated: the log lacks it.";
    // On a touch screen, a window that shrinks but keeps its shape has been pinched, and the page keeps its layout.
    const [, , , , , firstWidth, firstHeight] = frames[0];
    const isZoomed = byTouch && width < firstWidth && Math.abs(width / height - firstWidth / firstHeight) < SAME_SHAPE;
    const scrolled = layouts[layout].some((slot) => slot[4]) ? [scrollX, scrollY] : [];
    const layoutKey = all ? "all" : `${layout} ${width} ${height} ${scrolled}`;
    if (laid !== layoutKey) {
      if (all || laid === "all") {
        const points = all ? onWholePage : asRecorded;
        centre(rings, points.clicks);
        centre(gaze, points.fixations);
      }
      laid = layoutKey;
      stage.view.style.maxWidth = all ? "" : `${Math.min((TALLEST_PX * width) / height, isZoomed ? firstWidth : Infinity)}px`;
      const onPage = ([left, top, right, bottom, pinned, hidden]) =>
        pinned ? [left + scrollX, top + scrollY, right + scrollX, bottom + scrollY, hidden] : [left, top, right, bottom, hidden];
      if (all) stage.lay(page.slots.map((slot) => slot.box), page.windowWidth);
      else if (isZoomed) stage.lay(layouts[layout].map(onPage), firstWidth, firstWidth / width);
      else stage.lay(layouts[layout].map(onPage), width);
    }
    stage.view.style.height = all ? "" : `${height * stage.scale}px`;
    if (!all) stage.view.scrollTo(scrollX * stage.scale, scrollY * stage.scale);
    if (veil) drawVeil(all ? null : veil.spots[index], [scrollX, scrollY, scrollX + width, scrollY + height]);
    trace(all ? onWholePage.frames : frames.slice(frameAt(now - TRAIL_MS), index + 1));
    show(start, all);
    show(cursor, !all && x !== null);
    if (x !== null) cursor.setAttribute("transform", `translate(${x} ${y}) scale(${1 / stage.scale})`);
    clicks.forEach(([t], i) => show(rings[i], all || t <= now));
    fixations.forEach(([t, , , ms], i) => show(gaze[i], all || (t <= now && now < t + ms + FIXATION_FADE_MS)));
  }

  function tick() {
    const moment = performance.now();
    now = Math.min(now + Math.min(moment - ticked, LONGEST_FRAME_MS) * speed.value, duration);
    ticked = now < duration && holder.isConnected ? moment : null;
    if (ticked !== null) request = requestAnimationFrame(tick);
    draw();
  }

  function pause() {
    cancelAnimationFrame(request);
    ticked = null;
  }

  play.onclick = () => {
    if (ticked !== null) {
      pause();
      return draw();
    }
    if (now === null || now >= duration) now = 0;
    ticked = performance.now();
    tick();
  };
  scrubber.oninput = () => {
    now = Number(scrubber.value);
    draw();
  };
  scrubber.onkeydown = (event) => {
    const step = { ArrowLeft: -KEY_STEP_MS, ArrowRight: KEY_STEP_MS }[event.key];
    if (!step) return;
    event.preventDefault();
    now = Math.min(Math.max(now + step, 0), duration);
    draw();
  };
  whole.onclick = () => {
    pause();
    now = null;
    draw();
    stage.view.scrollTo(0, 0);
  };
  stage.onfit = draw;
  draw();
}
