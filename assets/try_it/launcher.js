// A button that shows the task over the whole window, as a participant would have it.
export default function ({ data, parentElement, setTriggerValue }) {
  const button = parentElement.querySelector("button"), dialog = parentElement.querySelector("dialog");
  button.textContent = data.label;
  const leave = Object.assign(document.createElement("button"), { className: "leave", textContent: "Leave the task (Esc)" });
  leave.onclick = (event) => event.detail > 1 || close();
  button.onclick = (event) => {
    if (event.detail > 1 || dialog.open) return;
    const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", title: "The task", srcdoc: data.html });
    frame.name = JSON.stringify([event.screenX, event.screenY]);
    dialog.replaceChildren(frame, leave);
    dialog.showModal();
  };
  // The task may end with a double click, whose second half must not press what lies beneath.
  function close() {
    const DOUBLE_CLICK_MS = 500;
    const swallowSecond = (event) => event.detail > 1 && (event.preventDefault(), event.stopImmediatePropagation());
    addEventListener("click", swallowSecond, { capture: true, signal: AbortSignal.timeout(DOUBLE_CLICK_MS) });
    dialog.close();
  }
  dialog.onclose = () => dialog.replaceChildren();
  const finish = (event) => {
    if (!event.source || event.source !== dialog.firstChild?.contentWindow) return;
    close();
    if (event.data.batches) setTriggerValue("batches", event.data.batches);
  };
  addEventListener("message", finish);
  return () => removeEventListener("message", finish);
}
