// Revoking a share link cuts the connection of an open page. Loading the page again then says why.
(() => {
  if (window.heedlabWatchesLink) return;
  window.heedlabWatchesLink = true;

  const CONNECTION = "data-test-connection-state";
  const app = document.querySelector(".stApp");

  async function reloadIfRevoked() {
    if (app.getAttribute(CONNECTION) === "CONNECTED") return;
    const response = await fetch(location.href, { cache: "no-store" }).catch(() => null);
    if (response?.status === 403) location.reload();
  }

  new MutationObserver(reloadIfRevoked).observe(app, { attributeFilter: [CONNECTION] });
})();
