// The frame runs no script and takes no pointer events: this module looks into it from outside.

const PAGE_HEIGHT = 900;
const viewers = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  if (!viewers.has(parentElement)) viewers.set(parentElement, createViewer(parentElement));
  viewers.get(parentElement)(data, (action) => setTriggerValue("action", action));
}

function createViewer(root) {
  const part = (selector) => root.querySelector(selector);
  const [frame, sheet, veil, kind] = ["iframe", ".sheet", ".veil", "select"].map(part);
  let data, send, scale = 1;
  let trail = []; // the clicked element, then each larger one that was asked for

  const page = () => frame.contentDocument;
  const numbered = (number) => page().querySelector(`[data-heed-element="${number}"]`);
  const slotOf = (element) => Object.keys(data.slots).find((slot) => numbered(data.slots[slot]) === element);
  const suggestion = (element) => data.suggested[element.dataset.heedElement];
  const outer = (element) => element.parentElement?.closest("[data-heed-element]");

  function place(box, element) {
    box.hidden = !element;
    if (!element) return box;
    const rect = element.getBoundingClientRect();
    for (const side of ["left", "top", "width", "height"]) box.style[side] = `${rect[side] * scale}px`;
    return box;
  }

  function outline(element, name, style = "") {
    const box = place(document.createElement("div"), element);
    box.className = `box ${style} ${data.adKinds.includes(name.split(/[:?]/)[0]) ? "paid" : ""}`;
    box.appendChild(document.createElement("span")).textContent = name;
    return box;
  }

  function draw() {
    if (!page()?.body) return;
    scale = sheet.clientWidth / data.width;
    frame.style.transform = `scale(${scale})`;
    sheet.style.height = `${frame.offsetHeight * scale}px`;
    veil.style.cssText = data.veil ? `position: absolute; inset: 0; zoom: ${scale}; ${data.veil.style}` : "";
    const slots = data.slots
      ? Object.entries(data.slots).map(([name, number]) => [numbered(number), name])
      : [...page().querySelectorAll("[data-heed-slot]")].map((element) => [element, element.dataset.heedSlot]);
    const offered = Object.entries(data.suggested ?? {})
      .map(([number, name]) => [numbered(number), name])
      .filter(([element]) => element && !slotOf(element));
    part(".boxes").replaceChildren(
      ...slots.map(([element, name]) => outline(element, name)),
      ...offered.map(([element, name]) => outline(element, `${name}?`, "suggested")),
    );
    if (data.slots) drawBar(slots.filter(([element]) => element));
  }

  function drawBar(slots) {
    const selected = trail.at(-1);
    const slot = selected && slotOf(selected);
    place(part(".selected"), selected);
    part(".new").hidden = !selected || Boolean(slot);
    part("[name=remove]").hidden = !slot;
    part("[name=smaller]").disabled = trail.length < 2;
    part("[name=larger]").disabled = !selected || !larger(selected);
    part(".hint").textContent = slot
      ? `This is the slot ${slot}.`
      : selected ? "Is this the whole of it?" : "Click an ad or a result to make it a slot: a box whose attention is measured.";
    const notes = slots.flatMap(([element, name]) => {
      const rect = element.getBoundingClientRect();
      if (![element, ...element.querySelectorAll("*")].some((part) => part.offsetWidth * part.offsetHeight)) return [`${name} is not visible.`];
      return name.startsWith("dd_right") && rect.left < data.width / 3
        ? [`As this page was saved, ${name} has dropped down the page and is not on the right.`]
        : [];
    });
    part(".note").textContent = notes.join(" ");
    part(".note").hidden = !notes.length;
  }

  function larger(element) {
    const size = (each) => ["width", "height"].map((side) => each.getBoundingClientRect()[side]).join();
    let found = outer(element);
    while (found && size(found) === size(element)) found = outer(found);
    return found;
  }

  // The block under the pointer, and after it the slot or suggestion that it is part of, if any.
  function under(event) {
    const corner = sheet.getBoundingClientRect();
    const hit = page().elementFromPoint((event.clientX - corner.left) / scale, (event.clientY - corner.top) / scale);
    let block = (hit?.closest("svg") ?? hit)?.closest("[data-heed-element]");
    const flows = (each) => !each.matches("img, canvas, svg") && frame.contentWindow.getComputedStyle(each).display === "inline";
    while (block && flows(block) && outer(block)) block = outer(block);
    const known = new Set([...Object.values(data.slots), ...Object.keys(data.suggested)].map(Number));
    let whole = block;
    while (whole && !known.has(Number(whole.dataset.heedElement))) whole = outer(whole);
    return [...new Set([block, whole])].filter(Boolean);
  }

  function select(elements) {
    trail = elements;
    kind.value = (trail.length && suggestion(trail.at(-1))) || kind.value;
    draw();
  }

  function act(action) {
    send(action);
    select([]);
  }

  function moveSpot(event) {
    const corner = sheet.getBoundingClientRect();
    veil.style.setProperty("--spot-x", `${(event.clientX - corner.left) / scale}px`);
    veil.style.setProperty("--spot-y", `${(event.clientY - corner.top) / scale}px`);
  }

  sheet.onpointermove = (event) => data.veil?.follows == "pointer" && moveSpot(event);
  sheet.onpointerup = (event) => data.veil && moveSpot(event);
  sheet.onmousemove = (event) => data.slots && place(part(".hovered"), under(event).at(-1));
  sheet.onmouseleave = () => place(part(".hovered"), null);
  sheet.onclick = (event) => data.slots && select(under(event));
  part("[name=larger]").onclick = () => select([...trail, larger(trail.at(-1))]);
  part("[name=smaller]").onclick = () => select(trail.slice(0, -1));
  part("[name=add]").onclick = () => act({ element: trail.at(-1).dataset.heedElement, kind: kind.value });
  part("[name=remove]").onclick = () => act({ remove: slotOf(trail.at(-1)) });
  frame.onload = () => {
    frame.style.height = `${Math.max(PAGE_HEIGHT, page().documentElement.scrollHeight)}px`;
    select([]);
  };
  new ResizeObserver(() => data && draw()).observe(part(".window"));

  return (next, sender) => {
    const changed = next.html !== data?.html || next.width !== data?.width;
    [data, send] = [next, sender];
    if (!kind.options.length) kind.append(...Object.entries(data.kinds).map(([name, title]) => new Option(title, name)));
    part(".bar").hidden = !data.slots;
    sheet.classList.toggle("picking", Boolean(data.slots));
    sheet.style.maxWidth = `${data.width}px`;
    if (!changed) return draw();
    Object.assign(frame.style, { width: `${data.width}px`, height: `${PAGE_HEIGHT}px` });
    frame.srcdoc = data.html;
  };
}
