// Boxes and elements. A box is [left, top, right, bottom], in whole CSS pixels from the page's top left.
const { min, max, round } = Math;
const EVERYWHERE = [-1e7, -1e7, 1e7, 1e7];
const WORD = "[data-heed-text] [data-w]"; // other pages have their own uses for data-w

// What has been read from the page is good until the page next runs. Each look at it begins with forget().
const standings = new Map(), boxes = new Map();
let offsetX = 0, offsetY = 0;
function forget() {
  standings.clear();
  boxes.clear();
  offsetX = scrollX;
  offsetY = scrollY;
}
const remembered = (memory, read) => (element) => memory.get(element) ?? memory.set(element, read(element)).get(element);

const shifted = (box, x, y) => box.map((edge, side) => round(edge + (side % 2 ? y : x)));
const onPage = (rect) => shifted([rect.left, rect.top, rect.right, rect.bottom], offsetX, offsetY);
const ownBox = remembered(boxes, (element) => onPage(element.getBoundingClientRect()));
const overlap = (one, other) => one.map((edge, side) => (side < 2 ? max : min)(edge, other[side]));
const areaOf = (box) => max(0, box[2] - box[0]) * max(0, box[3] - box[1]);
const overlaps = (one, other) => areaOf(overlap(one, other)) > 0;

// The part of the page that is on the screen. Pinch zoom makes it smaller than the window.
function viewBox() {
  const view = visualViewport;
  return view.scale > 1
    ? shifted([0, 0, view.width, view.height].map(round), view.pageLeft, view.pageTop)
    : shifted([0, 0, innerWidth, innerHeight], offsetX, offsetY);
}

// Parents and children as they are drawn, which is through open shadow trees.
const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.parentNode?.host;
const childrenOf = (element) => [...(element.shadowRoot?.children ?? []), ...element.children];
const isInside = (element, outer) => element && (element == outer || isInside(parentOf(element), outer));

// Every element in order, those of open shadow trees too, but not the words of a text.
function everyElement(root = document, found = []) {
  for (const element of root.querySelectorAll(`:not(${WORD})`)) {
    found.push(element);
    if (element.shadowRoot) everyElement(element.shadowRoot, found);
  }
  return found;
}
const isSlot = (element) => element.hasAttribute("data-heed-slot");
const slotElements = () => everyElement().filter(isSlot);

// Its box, if it takes up room. A wrapper with no size of its own, as around floats, has its children's.
function boxOf(element) {
  const box = ownBox(element);
  if (areaOf(box)) return box;
  const { display, overflow } = getComputedStyle(element);
  const parts = display != "none" && overflow == "visible" ? childrenOf(element).map(boxOf).filter(Boolean) : [];
  return parts[0] && box.map((_, side) => (side < 2 ? min : max)(...parts.map((part) => part[side])));
}

// Whether the page's styles let it be drawn, wherever that is and whatever lies on top.
function isDrawn(element) {
  const { display, visibility } = getComputedStyle(element);
  return visibility == "visible" && (display == "contents" || element.checkVisibility?.() != false);
}
function isShown(element) {
  forget();
  return Boolean(boxOf(element)) && isDrawn(element);
}
