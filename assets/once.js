// Makes every button and form of the dashboard act once, however often it is pressed in a row.
// It listens on the whole window, so a page needs to do nothing to be covered.
(() => {
  // The server sends this script with every run of the page. That tells of a run too short to show as running.
  if (window.heedlabRunBegan) return window.heedlabRunBegan();
  window.heedlabRunBegan = () => {
    for (const press of held.values()) press.begun = true;
    releaseFinished();
  };

  const DOUBLE_CLICK_MS = 500;
  const LONGEST_WAIT_FOR_A_RUN_MS = 10_000;
  const RUNS_THE_PAGE = ".stButton button, .stFormSubmitButton button";
  const ACTS = `${RUNS_THE_PAGE}, .stDownloadButton button, .stLinkButton a`;
  const UPLOADING = '[data-testid="stFileChipIconSpinner"]'; // a press now would act without that file
  const RUN_STATE = "data-test-script-state";
  const app = document.querySelector(".stApp");
  const root = document.documentElement;

  const held = new Map(); // each button whose work is not done yet: whether its run has begun
  let firstClickActed = false;

  const isRunning = () => app.getAttribute(RUN_STATE) !== "notRunning";
  const isPaused = () => root.hasAttribute("data-just-acted");

  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  // No button takes a press for a moment, because another one may slide under the pointer or the finger.
  function pause() {
    root.setAttribute("data-just-acted", "");
    setTimeout(() => {
      root.removeAttribute("data-just-acted");
      releaseFinished();
    }, DOUBLE_CLICK_MS);
  }

  // The pressed button stays off until the server has done its work, however slow that is.
  function hold(button) {
    const press = { begun: isRunning() };
    held.set(button, press);
    button.setAttribute("aria-disabled", "true");
    setTimeout(() => held.get(button) === press && !press.begun && release(button), LONGEST_WAIT_FOR_A_RUN_MS);
  }

  function release(button) {
    held.delete(button);
    button.removeAttribute("aria-disabled");
  }

  function releaseFinished() {
    for (const [button, press] of held) {
      if (isRunning()) press.begun = true;
      else if (press.begun && !isPaused()) release(button);
    }
  }

  function press(event, button) {
    if (event.repeat || isPaused() || held.has(button)) return swallow(event);
    if (button.matches(RUNS_THE_PAGE) && document.querySelector(UPLOADING)) return swallow(event);
    pause();
    if (button.matches(RUNS_THE_PAGE)) hold(button);
  }

  // The browser counts clicks by the person's own double-click speed, which may be slower than ours.
  const followsAnAction = (event) => event.detail > 1 && firstClickActed;

  function onClick(event) {
    if (followsAnAction(event)) return swallow(event);
    const button = event.target.closest?.(ACTS);
    if (event.isTrusted) firstClickActed = Boolean(button);
    if (button && event.isTrusted) press(event, button);
  }

  // Enter in a form's text or number field submits the form without a click.
  function onKey(event) {
    const submits = event.key === "Enter" && event.target.matches?.(".stTextInput input, .stNumberInput input");
    const button = submits && event.target.closest(".stForm")?.querySelector(".stFormSubmitButton button");
    if (button) press(event, button);
  }

  // A form that the browser refused to send starts no run. Correcting it frees its button.
  function onEdit(event) {
    const form = event.target.closest?.(".stForm");
    for (const [button, press] of held) if (form?.contains(button) && !press.begun && !isPaused()) release(button);
  }

  new MutationObserver(releaseFinished).observe(app, { attributeFilter: [RUN_STATE] });
  window.addEventListener("mousedown", (event) => followsAnAction(event) && swallow(event), true);
  window.addEventListener("click", onClick, true);
  window.addEventListener("keydown", onKey, true);
  window.addEventListener("input", onEdit, true);
})();
