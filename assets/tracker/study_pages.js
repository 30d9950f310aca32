// What only a study's own pages need of the tracker.

// Without storage, the tab's name is what outlives a reload. On other sites that name is not ours to use.
if (window.name.startsWith(PREFIX)) {
  for (const [id, item] of JSON.parse(window.name.slice(PREFIX.length))) held.set(id, item);
  window.name = "";
}
keepElsewhere = (unsaved) => (window.name ||= PREFIX + JSON.stringify(unsaved));

window.heedlab = { record, post, drain, isShown, isByPointer };
