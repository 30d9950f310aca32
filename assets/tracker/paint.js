// What an element draws: whether a slot has anything in it, and how much a layer hides of what is under it.
const MEDIA = /^(img|canvas|video|iframe|object|embed)$/;
const LEGIBLE_BLUR_PX = 4; // ordinary text cannot be read through more
// What sites write over the place for an ad, whether or not one comes. Blank text matches too.
const LABEL = /^[\s\p{P}]*((ads?|advert\S*|sponsored|loading|anzeige|werbung|pubb?lici\S*|reklam\S*)[\s\p{P}]*)?$/iu;
const pictures = new WeakMap(); // element -> [what it showed, its opacity]

const isBlurred = (filter) => /blur\(([\d.]+)/.exec(filter)?.[1] > LEGIBLE_BLUR_PX;

// The mean opacity of the colours in a computed value, such as a gradient's.
function colourOpacity(value) {
  const colours = value.match(/(rgba?|lab|lch|color)\(.*?\)/g) ?? [];
  const alphaOf = (colour) => +(/(?:^rgba.*,|\/)(.*)\)/.exec(colour)?.[1] ?? 1);
  return colours.reduce((sum, colour) => sum + alphaOf(colour) / colours.length, 0);
}

// The mean opacity of a picture's pixels. A browser keeps those of another site's picture secret.
function pictureOpacity(element) {
  // A canvas has no address to go by, so it is looked at again about every second.
  const showing = element.currentSrc ? element.currentSrc + element.complete : performance.now() >> 10;
  if (pictures.get(element)?.[0] != showing) {
    let opacity = element.naturalWidth === 0 ? 0 : 1;
    try {
      const context = new OffscreenCanvas(8, 8).getContext("2d");
      context.drawImage(element, 0, 0, 8, 8);
      opacity = context.getImageData(0, 0, 8, 8).data.reduce((sum, byte, at) => sum + (at % 4 == 3) * byte, 0) / 64 / 255;
    } catch {}
    pictures.set(element, [showing, opacity]);
  }
  return pictures.get(element)[1];
}

// From 0 to 1, how well a background with this style hides what is under it.
function backgroundOpacity({ backgroundColor, backgroundImage, backgroundRepeat, backgroundSize, backdropFilter }) {
  // A picture that neither repeats nor is stretched is an icon.
  const isPicture = /url\(/.test(backgroundImage) && (backgroundRepeat != "no-repeat" || /cover|%/.test(backgroundSize));
  if (isPicture || isBlurred(backdropFilter)) return 1;
  return 1 - (1 - colourOpacity(backgroundColor)) * (1 - colourOpacity(backgroundImage));
}

function mediaOpacity(element) {
  if (/img|canvas/.test(element.localName)) return pictureOpacity(element);
  return MEDIA.test(element.localName) && contentOf(element) ? 1 : 0;
}

// The first element that shows something: text, a picture, a frame that is not blank, or a child's gradient.
// A label, a plain colour and a gradient that shimmers are placeholders. A picture of one pixel only counts visits.
function contentOf(element, isChild) {
  const style = getComputedStyle(element), name = element.localName;
  if (element.dataset?.heedServed == "false" || (isChild && (style.display == "none" || style.opacity == 0))) return;
  if (MEDIA.test(name) || name == "svg") {
    const frame = element.contentDocument?.documentElement;
    const isBlank = element.naturalWidth === 0 || areaOf(ownBox(element)) == 1 || (frame && !contentOf(frame, true));
    return isBlank ? undefined : element;
  }
  const nodes = [...element.childNodes, ...(element.shadowRoot?.childNodes ?? [])];
  if (nodes.some((node) => node.nodeType == 3 && !LABEL.test(node.data))) return element;
  for (const child of childrenOf(element)) {
    const content = contentOf(child, true);
    if (content) return content;
  }
  const isPainted = (isChild && style.animationName == "none" ? /url|gradient/ : /url/).test(style.backgroundImage);
  if (isPainted && areaOf(ownBox(element)) > 1) return element;
}
