// Gives each thing that a person does one entry in the browser's history, so that one Back undoes it.
// Streamlit adds an entry whenever the address changes, also when a page only fills in its study or its filters.
(() => {
  if (window.heedlabKeepsHistory) return;
  window.heedlabKeepsHistory = true;

  let hasActed = false; // since the last entry was added
  for (const kind of ["pointerdown", "click", "keydown", "input"]) {
    window.addEventListener(kind, () => (hasActed = true), true);
  }
  window.addEventListener("popstate", () => (hasActed = false));

  const addEntry = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (hasActed) addEntry(...entry);
    else history.replaceState(...entry);
    hasActed = false;
  };
})();
