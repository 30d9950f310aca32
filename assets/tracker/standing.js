// What an element's ancestors do to it: how they clip and fade it, and where they put it in the order of painting.
// A standing has these fields:
//   opacity     the product of its own and its ancestors'
//   clip        the box outside which nothing of it is drawn
//   clips       the same for its children, by their `position`
//   layers      the [z-index, element] of each layer that it is painted in, from the outermost
//   context     those of the layers that order its positioned children
//   isContext   whether it is the last of those
//   floats      whether it may keep its place in the window as the page scrolls
//   cutOut      the styles that cut it to another shape than a box, or ""
//   turned      the styles that rotate or skew it, or ""
const TOP_LAYER = 2 ** 32; // dialogs and popovers are above every z-index
// Inside a layer, boxes' backgrounds are painted first, then floats, and then text and pictures. All come after
// the children with a negative z-index and before the other positioned ones.
const BACKGROUND_Z = -0.7, FLOAT_Z = -0.6, CONTENT_Z = -0.5;

const outermost = (layers) => ({
  opacity: 1,
  clips: { flow: EVERYWHERE, absolute: EVERYWHERE, fixed: EVERYWHERE },
  layers,
  context: layers,
  cutOut: "",
  turned: "",
});
const isInTopLayer = (element) => element.matches(":is(:modal, :popover-open)");

const standingOf = remembered(standings, (element) => {
  const parent = parentOf(element), style = getComputedStyle(element);
  const outer = isInTopLayer(element) ? outermost([[TOP_LAYER, element]]) : parent ? standingOf(parent) : outermost([]);
  return style.display == "contents" ? { ...outer, clip: outer.clips.flow } : within(outer, element, style);
});

function within(outer, element, style) {
  const { position, display, transform, rotate, filter, clipPath, zIndex, contentVisibility, overflowX, overflowY } = style;
  const isPositioned = position != "static", floats = /fixed|sticky/.test(position);
  const contains = /paint|strict|content/.test(style.contain) || /auto|hidden/.test(contentVisibility);
  const effects = transform + rotate + filter + style.translate + style.scale;
  const holdsFixed = contains || !/^(none)+$/.test(effects) || /transform|layout/.test(style.willChange + style.contain);

  const isObscured = contentVisibility == "hidden" || (isBlurred(filter) && !element.hasAttribute("data-heed-clear"));
  const opacity = isObscured ? 0 : style.opacity * (/opacity\((.*?)\)/.exec(filter)?.[1] ?? 1);

  // The `clip` property cuts every descendant. Overflow cuts only those that are placed inside this element.
  const cut = /absolute|fixed/.test(position) ? clipProperty(element, style.clip) : EVERYWHERE;
  const clip = overlap(outer.clips[position] ?? outer.clips.flow, cut);
  const cutsOverflow = [overflowX, overflowY].map((overflow) => contains || overflow != "visible");
  // The root's overflow, or else the body's, is that of the window.
  const isWindow = !outer.display || (element == document.body && outer.letsOverflow);
  const flow =
    cutsOverflow.includes(true) && display != "inline" && !(isWindow && !floats)
      ? overlap(clip, ownBox(element).map((edge, side) => (cutsOverflow[side % 2] ? edge : EVERYWHERE[side])))
      : clip;

  const isItem = /flex|grid/.test(outer.display), hasZ = zIndex != "auto" && (isPositioned || isItem);
  const isContext = hasZ || floats || holdsFixed || opacity < 1 || clipPath != "none" || style.isolation == "isolate";
  let layers = outer.layers;
  if (isContext || isPositioned) layers = [...outer.context, [hasZ ? +zIndex : 0, element]];
  else if (isItem || /inline-/.test(display)) layers = [...layers, [CONTENT_Z, element]];
  else if (style.float != "none") layers = [...layers, [FLOAT_Z, element]];

  const isTurned = /\(.*?, (?!0,)|3d/.test(transform) || /deg/.test(rotate);
  return {
    opacity: outer.opacity * opacity,
    clip,
    clips: {
      flow,
      absolute: isPositioned || holdsFixed ? flow : overlap(outer.clips.absolute, cut),
      fixed: holdsFixed ? flow : overlap(outer.clips.fixed, cut),
    },
    layers,
    context: isContext ? layers : outer.context,
    isContext,
    display,
    letsOverflow: !cutsOverflow.includes(true),
    floats: floats || outer.floats,
    cutOut: outer.cutOut + (clipPath != "none" ? clipPath : "") + (isTurned && style.backfaceVisibility == "hidden" ? transform : ""),
    turned: outer.turned + (isTurned ? effects : ""),
  };
}

// The box that `clip: rect(top, right, bottom, left)` leaves of an element.
function clipProperty(element, clip) {
  if (clip == "auto") return EVERYWHERE;
  const [top, right, bottom, left] = clip.slice(5).split(",").map(parseFloat), box = ownBox(element);
  return [left, top, right, bottom].map((edge, side) => (isNaN(edge) ? box[side] : box[side % 2] + edge));
}
