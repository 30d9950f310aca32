// What the scripts of a study's own pages use of the tracker.
window.heedlab = { record, post, drain, isShown };
