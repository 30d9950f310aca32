// Lets typed and uploaded work outlast a reload. The page that is left names its session in a cookie, from
// which the next session knows where to find the work. See dashboard/state/reloading.py.
(() => {
  const COOKIE_LIFE_S = 60;
  const marker = document.querySelector('.heed-script[data-script="reloading.js"]');
  const isFirstRun = !window.heedlabSessionCookie;
  window.heedlabSessionCookie = marker.dataset.given; // a restarted server gives the page a new session
  if (!isFirstRun) return;

  function setCookie(seconds) {
    document.cookie = `${window.heedlabSessionCookie}; Max-Age=${seconds}; Path=/; SameSite=Strict`;
  }

  // A field is sent when it is left. Build's fields are left by typing.js, which also asks before closing.
  function sendTyping() {
    if (!document.documentElement.hasAttribute("data-typing")) document.activeElement?.blur();
  }

  setCookie(0); // it has been used, and another tab must not find it
  addEventListener("pageshow", () => setCookie(0));
  addEventListener("pagehide", () => setCookie(COOKIE_LIFE_S));
  addEventListener("beforeunload", sendTyping);
})();
