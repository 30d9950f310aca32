// A page, scaled to the width of its holder, with its slots outlined. Maps, replays and the report draw on it.

const NO_REQUESTS =
  `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; ` +
  `style-src 'unsafe-inline' data:; img-src data:; font-src data:">`;

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function place(element, [left, top, right, bottom]) {
  element.style.cssText = `left:${left}px;top:${top}px;width:${right - left}px;height:${bottom - top}px`;
}

// Opens or closes a slot that expands, whichever brings its height nearer to the recorded one.
function unfoldAsRecorded(element, box) {
  const details = element.matches("details") ? element : element.querySelector("details");
  if (!details || !box || box[0] === null) return;
  const misfit = (open) => {
    details.open = open;
    return Math.abs(element.getBoundingClientRect().height - (box[3] - box[1]));
  };
  details.open = misfit(true) < misfit(false);
}

function scrollsSideways(element) {
  return element.scrollWidth > element.clientWidth + 1 && ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
}

function createStage(holder, page) {
  const view = add(holder, "div", "view");
  const sizer = add(view, "div", "sizer");
  const sheet = add(sizer, "div", page.html || page.image ? "sheet" : "sheet wireframe");
  view.tabIndex = 0;
  sheet.style.height = `${page.height}px`;
  let boxes = [];
  let zoom = 1;
  let frame;
  if (page.html) {
    // With no script allowed inside, the same origin only lets this code measure the slots.
    frame = document.createElement("iframe");
    frame.setAttribute("sandbox", "allow-same-origin");
    frame.setAttribute("scrolling", "no");
    frame.title = "The page as participants saw it";
    frame.inert = true;
    frame.srcdoc = NO_REQUESTS + page.html;
    frame.onload = () => {
      pinSlots();
      markSideways();
    };
    sheet.append(frame);
  } else if (page.image) {
    const image = Object.assign(add(sheet, "img", "screenshot"), { src: page.image, alt: "The page" });
    image.style.width = `${page.windowWidth}px`;
  }
  const under = add(sheet, "div", "layer");
  const outlines = page.slots.map((slot) => {
    const outline = add(sheet, "div", slot.ad ? "slot ad" : "slot");
    outline.dataset.slot = slot.name;
    const label = add(outline, "span");
    add(label, "b", "", slot.title + (slot.estimate && " · "));
    label.append(slot.estimate);
    return outline;
  });
  const stage = { view, sheet, under, scale: 1, width: page.width, lay, onfit() {} };

  // This browser's fonts may wrap the page differently, so move each slot to where it was recorded.
  function pinSlots() {
    const elements = [...(frame?.contentDocument?.querySelectorAll("[data-heed-slot]") ?? [])];
    const recorded = new Map(page.slots.map((slot, index) => [slot.name, boxes[index]]));
    for (const element of elements) {
      element.style.translate = "";
      unfoldAsRecorded(element, recorded.get(element.dataset.heedSlot));
    }
    for (const element of elements) {
      const box = recorded.get(element.dataset.heedSlot);
      if (!box || box[0] === null) continue;
      const now = element.getBoundingClientRect();
      const [dx, dy] = [box[0] - now.left, box[1] - now.top];
      if (Math.hypot(dx, dy) > 1) element.style.translate = `${dx}px ${dy}px`;
    }
  }

  // How far a carousel was turned is not recorded, so a point on it may have been on another of its items.
  function markSideways() {
    for (const element of frame.contentDocument.querySelectorAll("[data-heed-slot]")) {
      const outline = outlines.find((one) => one.dataset.slot === element.dataset.heedSlot);
      outline?.classList.toggle("sideways", [element, ...element.querySelectorAll("*")].some(scrollsSideways));
    }
  }

  function fit() {
    if (!view.clientWidth) return;
    stage.scale = Math.min(view.clientWidth / stage.width, 1) * zoom;
    sheet.style.setProperty("--scale", stage.scale);
    sizer.style.width = `${stage.width * stage.scale}px`;
    sizer.style.height = `${page.height * stage.scale}px`;
    stage.onfit();
  }

  // Lay the page out for these boxes, in a window of this width. A fifth number marks a slot as hidden.
  function lay(newBoxes, windowWidth, newZoom = 1) {
    const grown = windowWidth - page.windowWidth;
    boxes = newBoxes;
    zoom = newZoom;
    stage.width = Math.max(page.image ? page.width : page.width + grown, 1);
    sheet.style.width = `${stage.width}px`;
    if (frame) frame.style.width = `${(page.documentWidth || page.windowWidth) + grown}px`;
    outlines.forEach((outline, index) => {
      outline.hidden = boxes[index][0] === null;
      outline.classList.toggle("unseen", Boolean(boxes[index][4]));
      if (!outline.hidden) place(outline, boxes[index]);
    });
    fit();
    pinSlots();
  }

  lay(page.slots.map((slot) => slot.box), page.windowWidth);
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(view);
  return stage;
}

function drawMap(holder, page) {
  const stage = createStage(holder, page);
  holder.classList.add("map");
  Object.assign(add(stage.under, "img", "heat"), { src: page.heat, alt: "The map's colours" });
  for (const [top, label] of page.marks) {
    const mark = add(stage.sheet, "div", "mark");
    mark.style.top = `${top}px`;
    add(mark, "span", "", label);
  }
  const legend = add(holder, "div", "legend", page.legend.ends[0]);
  const stops = page.legend.colours.map((colour) => `rgb(${colour})`);
  add(legend, "i").style.background = `linear-gradient(90deg, ${stops})`;
  legend.append(page.legend.ends[1]);
}

// Streamlit calls a component again on every change of theme, so draw only when the data is new.
function mount(draw) {
  return ({ parentElement, data }) => {
    const text = JSON.stringify(data);
    let holder = parentElement.querySelector(".holder");
    if (holder?.drawn === text) return;
    holder?.remove();
    holder = add(parentElement, "div", "holder");
    holder.drawn = text;
    draw(holder, data);
  };
}
