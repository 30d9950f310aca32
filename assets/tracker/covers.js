// Which parts of an element a person can see, once clipping, fading and the layers on top are taken away.
// A part is hidden if no more than this share of its contrast reaches the eye. The usual scrim behind a dialog leaves just this.
const HIDDEN_CONTRAST = 0.5;
const MOST_PARTS = 32;
const SLIGHT_RADIUS = 30; // in pixels or percent; corners that are rounded less are taken to be square
const GRID = 12; // a shape that is not a box is tested at this many points each way

// The box, less the hole, as up to four boxes.
function without([left, top, right, bottom], hole) {
  return [
    [left, top, right, hole[1]],
    [left, hole[1], hole[0], hole[3]],
    [hole[2], hole[1], right, hole[3]],
    [left, hole[3], right, bottom],
  ].filter(areaOf);
}

const shapes = new WeakMap(); // element -> its style when last seen and when tested, and the tested points

// The parts of a box in which an element is drawn, if `style` says that it may have another shape. The browser's
// own test for clicks finds them. That is slow, so each point is tested once, and not during an animation.
function shapeOf(element, box, style) {
  const takesNoClicks = () =>
    getComputedStyle(element).pointerEvents == "none" || element.closest("[inert], :has(:modal) :not(:modal, :modal *)");
  if (!style || takesNoClicks()) return [box];
  const [left, top] = box, width = (box[2] - left) / GRID, height = (box[3] - top) / GRID;
  const key = style + [width, height].map(round), view = viewBox(), parts = [];
  let shape = shapes.get(element);
  if (!shape || (shape.seen == key && shape.tested != key)) shapes.set(element, (shape = { tested: key, hits: [] }));
  shape.seen = key;
  for (let row = 0; row < GRID; row++) {
    for (let column = 0, run; column < GRID; column++) {
      const cell = shifted([column * width, row * height, (column + 1) * width, (row + 1) * height], left, top);
      const x = left + (column + 0.5) * width, y = top + (row + 0.5) * height, index = row * GRID + column;
      if (overlaps([x, y, x + 1, y + 1], view)) {
        shape.hits[index] ??= elementsAt(element, x, y).some((hit) => isInside(hit, element));
      }
      if (shape.hits[index] == false) run = null;
      else if (run) run[2] = cell[2];
      else parts.push((run = cell));
    }
  }
  return parts;
}

// The ::before and ::after of an element that are placed over the page, as scrims often are, and its ::backdrop.
function pseudoLayers(element, standing) {
  return ["::before", "::after", ...(isInTopLayer(element) ? ["::backdrop"] : [])].flatMap((name) => {
    const style = getComputedStyle(element, name), isBackdrop = name == "::backdrop";
    if (!isBackdrop && style.content == "none") return [];
    const isFixed = style.position == "fixed";
    const isPlaced = isFixed || (style.position == "absolute" && standing.layers.at(-1)?.[1] == element);
    if (!isPlaced || style.display == "none" || style.visibility != "visible") return [];
    const [left, top, width, height] = [style.left, style.top, style.width, style.height].map(parseFloat);
    const origin = isFixed ? [offsetX, offsetY] : ownBox(element);
    const box = overlap(shifted([left, top, left + width, top + height], ...origin), standing.clips[style.position]);
    const last = name == "::after" ? (everyElement(element).pop() ?? element) : element;
    return {
      box: isBackdrop ? EVERYWHERE : box,
      layers: isBackdrop ? [[TOP_LAYER - 1, element]] : [...standing.context, [+style.zIndex || 0, last], [TOP_LAYER]],
      opacity: backgroundOpacity(style) * style.opacity * standing.opacity,
      floats: isFixed,
    };
  });
}

// What an element paints over the box of a target whose content is in these layers: covers, each with a box
// and an opacity.
function coversBy(survey, element, target, box, layers) {
  const own = ownBox(element), isRoot = element == document.body || !parentOf(element);
  if (!(isRoot || overlaps(own, box) || survey.isFloating(element)) || isInside(element, target)) return [];
  if (!isDrawn(element) || element.closest("[data-heed-clear]:not(:has([data-heed-slot], [data-heed-text]))")) return [];

  function isAbove(upper) {
    for (const [depth, [z, painter]] of upper.entries()) {
      const [otherZ, other] = layers[depth] ?? [];
      if (z != otherZ) return z > otherZ;
      if (painter != other) return survey.isAfter(painter, other);
    }
  }
  const standing = standingOf(element), style = getComputedStyle(element), clipped = overlap(own, standing.clip);
  const covers = pseudoLayers(element, standing).filter((cover) => isAbove(cover.layers));
  const z = MEDIA.test(element.localName) ? CONTENT_Z : standing.isContext ? -TOP_LAYER : BACKGROUND_Z;
  if (!isRoot && overlaps(clipped, box) && isAbove([...standing.layers, [z, element]])) {
    const opacity = standing.opacity * max(backgroundOpacity(style), mediaOpacity(element));
    const rounded = parseFloat(style.borderRadius) > SLIGHT_RADIUS ? style.borderRadius : "";
    const parts = opacity ? shapeOf(element, clipped, standing.cutOut + standing.turned + rounded) : [];
    covers.push(...parts.map((part) => ({ box: part, opacity, floats: standing.floats })));
  }
  return covers;
}

// The parts of an element's box that can be seen. `content` is what it shows, which may be itself.
function clearParts(survey, element, content, box) {
  const shown = standingOf(content), view = viewBox();
  const clipped = overlap(box, standingOf(areaOf(ownBox(element)) ? element : content).clip);
  if (!areaOf(clipped) || shown.opacity <= HIDDEN_CONTRAST || !isDrawn(content)) return [];
  const isBackground = !MEDIA.test(content.localName) && !content.firstChild;
  const layers = [...shown.layers, [isBackground ? BACKGROUND_Z : CONTENT_Z, content]];
  let parts = shapeOf(element, clipped, shown.cutOut).map((part) => [part, shown.opacity]);
  for (const suspect of survey.suspects) {
    for (const cover of coversBy(survey, suspect, element, clipped, layers)) {
      // A wall as tall as the window will also cover whatever is scrolled into it.
      const isWall = cover.floats && cover.box[1] <= view[1] && cover.box[3] >= view[3];
      const reach = isWall ? [cover.box[0], -1e7, cover.box[2], 1e7] : cover.box;
      parts = parts.flatMap(([part, contrast]) => {
        const under = overlap(part, reach), dimmed = contrast * (1 - cover.opacity);
        if (!areaOf(under) || !cover.opacity) return [[part, contrast]];
        const beside = without(part, under).map((piece) => [piece, contrast]);
        return dimmed <= HIDDEN_CONTRAST ? beside : [...beside, [under, dimmed]];
      });
    }
  }
  return parts.map(([part]) => part).sort((one, other) => areaOf(other) - areaOf(one)).slice(0, MOST_PARTS);
}
