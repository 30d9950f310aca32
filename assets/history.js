// Gives each thing that a person does one entry in the browser's history, so that one Back undoes it.
// Streamlit adds an entry whenever the address changes, also when a page only fills in its study or its filters.
(() => {
  if (window.heedlabKeepsHistory) return;
  window.heedlabKeepsHistory = true;

  const addEntry = history.pushState.bind(history);
  const replaceEntry = history.replaceState.bind(history);
  let hasActed = false; // since the last entry was added
  let refused = null; // the addresses turned down since Back or Forward, until the person acts again

  for (const kind of ["pointerdown", "click", "keydown", "input"]) {
    window.addEventListener(kind, () => (hasActed = true), true);
  }
  window.addEventListener("popstate", (event) => {
    if (!event.isTrusted) return;
    hasActed = false;
    refused = new Set();
  });

  history.pushState = (...entry) => {
    (hasActed ? addEntry : replaceEntry)(...entry);
    hasActed = false;
    refused = null;
  };

  // The answer to a choice can arrive after Back, and would overwrite the entry that Back led to. So the page
  // is asked for that entry again, and only an address that comes a second time is taken as its answer.
  history.replaceState = (state, title, address) => {
    if (hasActed || !refused || refused.has(address)) return replaceEntry(state, title, address);
    refused.add(address);
    setTimeout(() => window.dispatchEvent(new PopStateEvent("popstate")));
  };
})();
