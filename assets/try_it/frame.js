// Runs inside the task's frame, after task.js, and hands the tracker's batches to the page around it.
const TIME_LIMIT_S = 300;
const batches = [];
focus();
ignoreSecondPress(JSON.parse(window.name)); // the frame is named after the place of the click that opened it
// The frame has no size until it is first drawn.
requestAnimationFrame(() => {
  runTask({
    stream: 1,
    secondsLeft: TIME_LIMIT_S,
    spotlight: SPOTLIGHT, // dashboard/views/try_it/task.py sets it
    words: { clock: "{time} left", language: "en", direction: "ltr" },
    emit: (batch) => batches.push(JSON.stringify(batch)),
    onEnd: () => parent.postMessage({ batches }, "*"),
  });
  document.documentElement.dataset.recording = "";
});
addEventListener("keyup", (event) => event.key == "Escape" && parent.postMessage({}, "*"));
