// Follows the words of a text: where they are, and whether the one under the pointer can be seen.
// Only a study's own pages have words, so the script for other sites leaves this part out.
const WORDS_A_CHUNK = 50;
const PROBE_WORDS = 24; // this many are measured at each look, to tell whether the text has moved
const NUMBERS_A_BATCH = 2500;

// The first and the last selected word, if any.
function selectedWords() {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const inside = [...document.querySelectorAll(WORD)].filter((word) => {
    const text = word.firstChild;
    return text && range.intersectsNode(word) && range.comparePoint(text, text.length ?? 0) >= 0 &&
      !(range.startContainer == text && range.startOffset == text.length) &&
      !(word.contains(range.endContainer) && range.endOffset == 0);
  });
  return inside.length ? [+inside[0].dataset.w, +inside.at(-1).dataset.w] : undefined;
}

// A word's boxes, one for each line that it is on, less what is clipped. A hidden word has none.
function wordBoxes(word) {
  if (!word.isConnected || word.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }) == false) return [];
  const clip = standingOf(word.parentElement).clips.flow;
  return [...word.getClientRects()].map((rect) => overlap(onPage(rect), clip)).filter(areaOf);
}

// The first layout holds every word. A later one holds only those that come into view while it lasts, so that a
// change to a long text costs few bytes.
watchMore = ({ on, now, add, report, survey }) => {
  const words = [...document.querySelectorAll(WORD)], text = document.querySelector("[data-heed-text]");
  if (!words.length) return [];
  const probes = words.filter((_, index) => index % Math.ceil(words.length / PROBE_WORDS) == 0).concat(words.slice(-1));
  const sent = new Map(); // word -> its boxes in the present layout
  let chunks, probed, movedAt, layoutAt, pointer, selected, covered = false;

  function beginLayout() {
    chunks = [];
    for (let first = 0; first < words.length; first += WORDS_A_CHUNK) {
      const some = words.slice(first, first + WORDS_A_CHUNK), range = new Range();
      range.setStart(some[0], 0);
      range.setEnd(some.at(-1), some.at(-1).childNodes.length);
      chunks.push({ some, box: ownBox(range) });
    }
    sent.clear();
    layoutAt = movedAt;
    movedAt = undefined;
  }

  function sendWithin(box, evenIfNone) {
    const numbers = [];
    for (const word of chunks.flatMap((chunk) => (overlaps(chunk.box, box) && !sent.has(chunk.some[0]) ? chunk.some : []))) {
      sent.set(word, wordBoxes(word));
      for (const [left, top, right, bottom] of sent.get(word)) numbers.push(+word.dataset.w, left, top, right - left, bottom - top);
    }
    for (let from = 0; from < max(numbers.length, evenIfNone); from += NUMBERS_A_BATCH) {
      report("w", [layoutAt, numbers.slice(from, from + NUMBERS_A_BATCH)]);
    }
  }

  // Checks the words at the pointer: the one that is there now, and the one that was sent as being there.
  function checkPointer(time) {
    if (!pointer || !chunks) return;
    const spot = shifted([0, 0, 1, 1], pointer.clientX + scrollX, pointer.clientY + scrollY);
    const near = chunks.flatMap((chunk) => (overlaps(chunk.box, spot) ? chunk.some : []));
    const word = near.find((word) => sent.get(word)?.some((box) => overlaps(box, spot)));
    const hasChanged = (word) => sent.has(word) && String(sent.get(word)) != String(wordBoxes(word));
    if (hasChanged(word) || hasChanged(pointer.target)) movedAt ??= time;
    survey.check(pointer.target);
    const isCovered = !clearParts(survey, word ?? text, word ?? text, spot).length;
    if (covered != isCovered) report("u", [time, +(covered = isCovered)]);
  }

  on(window, "pointermove", (event) => (pointer = event));
  on(window, "pointerover", (event) => {
    pointer = event;
    forget();
    checkPointer(now(event.timeStamp));
  });
  on(window, "pointerup", () => {
    const range = selectedWords();
    if (selected != (selected = String(range)) && range) add(SELECT, ...range);
  });

  // The words are measured once the text has come to rest, or at once if it has `settled`.
  function look(settled) {
    checkPointer(now());
    const moving = probed != (probed = innerWidth + ";" + probes.map((word) => wordBoxes(word) + ";"));
    if (moving) movedAt ??= now();
    if (moving && !settled) return;
    const isFirst = !chunks, isNew = movedAt !== undefined;
    if (isNew) beginLayout();
    sendWithin(isFirst ? EVERYWHERE : viewBox(), isNew);
  }
  return [{ box: () => ownBox(text), look }];
};
