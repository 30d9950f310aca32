// Slots on a picture: drag to draw one, drag a slot to move it, and drag its corner to resize it.
// Boxes are in the picture's own pixels and are placed in percentages, so the window's width never matters.

const SMALLEST_DRAG_PX = 5; // on the screen; anything less is a click
const boards = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  if (!boards.has(parentElement)) boards.set(parentElement, createBoard(parentElement));
  boards.get(parentElement)(data, (action) => setTriggerValue("action", action));
}

function createBoard(root) {
  const part = (selector) => root.querySelector(selector);
  const [sheet, picture, kind] = [".sheet", "img", "select"].map(part);
  const clamp = (value, most) => Math.max(0, Math.min(Math.round(value), most));
  let data, send, selected, drag;

  function pointOf(event) {
    const shown = picture.getBoundingClientRect();
    return {
      x: clamp(((event.clientX - shown.left) / shown.width) * data.width, data.width),
      y: clamp(((event.clientY - shown.top) / shown.height) * data.height, data.height),
    };
  }

  function outline(name, box) {
    const element = document.createElement("div");
    element.className = `box ${name == selected ? "selected" : data.ads.includes(name) ? "paid" : ""}`;
    element.dataset.slot = name;
    for (const [side, whole] of [["left", "width"], ["top", "height"], ["width", "width"], ["height", "height"]]) {
      element.style[side] = `${(100 * box[side]) / data[whole]}%`;
    }
    if (name) element.appendChild(document.createElement("span")).textContent = name;
    if (name == selected) element.appendChild(document.createElement("i")).title = "Drag to resize";
    return element;
  }

  function draw() {
    if (!(selected in data.slots)) selected = undefined;
    const slots = { ...data.slots, ...(drag?.box && { [drag.slot]: drag.box }) };
    part(".boxes").replaceChildren(...Object.entries(slots).map(([name, box]) => outline(name, box)));
    part("[name=remove]").hidden = !selected;
    part(".hint").textContent = selected
      ? `Drag ${selected} to move it, or its corner to resize it.`
      : "Drag over the picture to draw a slot: a box whose attention is measured.";
  }

  // Only the selected slot moves, so that a slot can be drawn inside another.
  sheet.onpointerdown = (event) => {
    if (event.button) return;
    const pressed = event.target.closest(".box")?.dataset.slot;
    const slot = pressed && pressed == selected ? pressed : "";
    const before = data.slots[slot];
    const resizes = event.target.matches("i");
    const from = resizes ? { x: +before.left, y: +before.top } : pointOf(event);
    drag = { slot, pressed, from, moving: resizes ? undefined : before, start: event };
    sheet.setPointerCapture(event.pointerId);
  };

  sheet.onpointermove = (event) => {
    if (!drag) return;
    const { from, moving, start } = drag;
    if (!drag.box && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < SMALLEST_DRAG_PX) return;
    const to = pointOf(event);
    drag.box = moving
      ? {
          width: +moving.width,
          height: +moving.height,
          left: clamp(+moving.left + to.x - from.x, data.width - moving.width),
          top: clamp(+moving.top + to.y - from.y, data.height - moving.height),
        }
      : { left: Math.min(from.x, to.x), top: Math.min(from.y, to.y), width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) };
    draw();
  };

  sheet.onpointerup = () => {
    if (!drag) return;
    const { slot, pressed, box } = drag;
    drag = undefined;
    // A box that was dragged stays as drawn until the saved slots come back.
    if (box?.width && box.height) return send(slot ? { slot, box } : { kind: kind.value, box });
    selected = pressed;
    draw();
  };

  sheet.onpointercancel = () => {
    drag = undefined;
    draw();
  };

  part("[name=remove]").onclick = () => send({ remove: selected });

  return (next, sender) => {
    if (next.picture !== data?.picture) picture.src = next.picture;
    [data, send] = [next, sender];
    if (!kind.options.length) kind.append(...Object.entries(data.kinds).map(([name, title]) => new Option(title, name)));
    sheet.style.maxWidth = `${data.shownWidth}px`;
    picture.style.aspectRatio = `${data.width} / ${data.height}`;
    draw();
  };
}
