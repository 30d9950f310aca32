// Build saves a field when it is left. Until then the page must not say that all is saved, or close unasked.
(() => {
  if (window.heedlabWatchesTyping) return;
  window.heedlabWatchesTyping = true;

  const SAVED_FIELDS = ".st-key-builder :is(.stTextInput, .stTextArea, .stNumberInput), .gdg-input";
  const root = document.documentElement;
  let typedIn = null;

  function note(field) {
    typedIn = field;
    root.toggleAttribute("data-typing", Boolean(field));
  }

  function onKey({ key, ctrlKey, metaKey, target }) {
    const isInTable = target.matches?.(".gdg-input");
    if (key === "Enter" && (target.localName === "input" || isInTable || ctrlKey || metaKey)) note(null);
    if (isInTable && (key === "Escape" || key === "Tab")) note(null);
  }

  function onLeaving(event) {
    if (!typedIn?.isConnected) return;
    typedIn.blur();
    event.preventDefault();
  }

  addEventListener("input", ({ target }) => target.closest?.(SAVED_FIELDS) && !target.closest(".stForm") && note(target), true);
  addEventListener("focusout", () => note(null), true);
  addEventListener("keydown", onKey, true);
  addEventListener("beforeunload", onLeaving);
})();
