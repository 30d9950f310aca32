// Which parts of an element a person can see, once clipping, fading and the layers on top are taken away.
const LEAST_CONTRAST = 0.5; // a part is seen if this share of its contrast reaches the eye
const MOST_PARTS = 32;
const GRID = 12; // a shape that is not a box is tested at this many points each way
const SURVEYED_A_LOOK = 40; // elements

// The box, less the hole, as up to four boxes.
function without([left, top, right, bottom], hole) {
  return [
    [left, top, right, hole[1]],
    [left, hole[1], hole[0], hole[3]],
    [hole[2], hole[1], right, hole[3]],
    [left, hole[3], right, bottom],
  ].filter(areaOf);
}

const elementsAt = (near, x, y) => near.getRootNode().elementsFromPoint(x - scrollX, y - scrollY);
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
    const origin = isFixed ? [scrollX, scrollY] : ownBox(element);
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

// Keeps a short list of the elements that may lie on top of something measured. Comparing every element with
// every slot would be too slow, so elements get on the list in three ways: each is surveyed when it is new, a few
// more are surveyed again at each look, and the browser is asked what lies at one point of each slot in view.
function watchCovers() {
  const suspects = new Set(), known = new WeakSet(), floating = new WeakSet();
  let elements = [], fresh = [], next = 0;

  function survey(element, targets) {
    const style = getComputedStyle(element);
    const floats = /fixed|sticky/.test(style.position);
    if (floats || floating.has(parentOf(element))) floating.add(element);
    else floating.delete(element);
    const paints = () => MEDIA.test(element.localName) || backgroundOpacity(style);
    const isOverTarget = () => {
      // Asking for a box that the browser has put off laying out would make it do the work.
      const box = element.checkVisibility?.({ contentVisibilityAuto: true }) != false && ownBox(element);
      return box && targets.some((target) => overlaps(box, target));
    };
    if (floats || (floating.has(element) ? paints() : isOverTarget())) suspects.add(element);
    else suspects.delete(element);
  }

  // Whether what is in the first list of layers is painted after what is in the second.
  function isAbove(upper, lower) {
    for (const [depth, [z, element]] of upper.entries()) {
      const [otherZ, other] = lower[depth] ?? [];
      if (z != otherZ) return z > otherZ;
      if (element != other) return elements.indexOf(element) > elements.indexOf(other);
    }
  }

  // What a suspect paints over a box, as covers: each has a box, its layers and an opacity.
  function coversBy(element, box, layers) {
    const own = ownBox(element), isRoot = element == document.body || !parentOf(element);
    if (!(isRoot || floating.has(element) || overlaps(own, box)) || !isDrawn(element)) return [];
    if (element.closest("[data-heed-clear]:not(:has([data-heed-slot], [data-heed-text]))")) return [];
    const standing = standingOf(element), style = getComputedStyle(element), clipped = overlap(own, standing.clip);
    const covers = pseudoLayers(element, standing).filter((cover) => isAbove(cover.layers, layers));
    const z = MEDIA.test(element.localName) ? CONTENT_Z : standing.isContext ? -TOP_LAYER : BACKGROUND_Z;
    if (!isRoot && overlaps(clipped, box) && isAbove([...standing.layers, [z, element]], layers)) {
      const opacity = standing.opacity * max(backgroundOpacity(style), mediaOpacity(element));
      const rounded = parseFloat(style.borderRadius) > 30 ? style.borderRadius : "";
      const parts = opacity ? shapeOf(element, clipped, standing.cutOut + standing.turned + rounded) : [];
      covers.push(...parts.map((part) => ({ box: part, opacity, floats: standing.floats })));
    }
    return covers;
  }

  return {
    // Takes note of the page's elements, and returns them.
    list() {
      elements = everyElement();
      fresh = elements.filter((element) => !known.has(element) && known.add(element));
      return elements;
    },

    // Surveys the new elements and a few others, against the boxes of what is measured.
    survey(targets) {
      const some = elements.slice(next, next + SURVEYED_A_LOOK);
      next = some.length < SURVEYED_A_LOOK ? 0 : next + SURVEYED_A_LOOK;
      for (const element of [...fresh.splice(0), ...some]) survey(element, targets);
      for (const element of suspects) if (!element.isConnected) suspects.delete(element);
    },

    probe(near, x, y) {
      for (const element of elementsAt(near, x, y)) if (!element.matches(WORD)) suspects.add(element);
    },

    // The parts of an element's box that can be seen. `content` is what it shows, which may be itself.
    clearParts(element, content, box) {
      const standing = standingOf(element), shown = standingOf(content), view = viewBox();
      const clipped = overlap(box, areaOf(ownBox(element)) ? standing.clip : shown.clip);
      if (!areaOf(clipped) || shown.opacity < LEAST_CONTRAST || !isDrawn(content)) return [];
      const isBackground = !MEDIA.test(content.localName) && !content.firstChild;
      const layers = [...shown.layers, [isBackground ? BACKGROUND_Z : CONTENT_Z, content]];
      let parts = shapeOf(element, clipped, shown.cutOut).map((part) => [part, shown.opacity]);
      for (const suspect of suspects) {
        if (!parts.length) break;
        if (isInside(suspect, element)) continue;
        for (const cover of coversBy(suspect, clipped, layers)) {
          // A wall as tall as the window will also cover whatever is scrolled into it.
          const isWall = cover.floats && cover.box[1] <= view[1] && cover.box[3] >= view[3];
          const reach = isWall ? [cover.box[0], -1e7, cover.box[2], 1e7] : cover.box;
          parts = parts.flatMap(([part, contrast]) => {
            const under = overlap(part, reach), left = contrast * (1 - cover.opacity);
            if (!areaOf(under) || !cover.opacity) return [[part, contrast]];
            const beside = without(part, under).map((piece) => [piece, contrast]);
            return left < LEAST_CONTRAST ? beside : [...beside, [under, left]];
          });
        }
      }
      return parts.map(([part]) => part).sort((one, other) => areaOf(other) - areaOf(one)).slice(0, MOST_PARTS);
    },
  };
}
