// The controls, the keyboard and the clock. All that is shown follows from one number, the moment.
/* global find, Timeline, Board, Panels */

/** Events a second. */
const SPEEDS = [1, 2, 4, 10, 30, 100, 1000, 10000];

const timeline = new Timeline();
const board = new Board(timeline);
const panels = new Panels(timeline, stopAt);
const scrubber = find("scrubber", HTMLInputElement);
const speed = find("speed", HTMLSelectElement);

let moment = 0;
/** @type {number | null} While playing, the request for the next frame. */
let playing = null;

function show() {
  const { length, goals } = timeline;
  board.show(moment);
  panels.show(moment);
  scrubber.valueAsNumber = moment;
  find("position", HTMLElement).textContent = `Event ${moment.toLocaleString("en")} of ${length.toLocaleString("en")}`;
  const [begun, left] = [moment > 0, moment < length];
  const usable = { first: begun, previous: begun, next: left, last: left, "next-route": moment < (goals.at(-1) ?? 0) };
  // A button that was truly disabled would lose the focus.
  for (const [id, can] of Object.entries(usable)) find(id, HTMLElement).ariaDisabled = String(!can);
}

/** @param {number | null} request */
function setPlaying(request) {
  if (playing !== null) cancelAnimationFrame(playing);
  playing = request;
  find("play", HTMLElement).textContent = playing === null ? "Play" : "Pause";
  find("story", HTMLElement).ariaLive = playing === null ? "polite" : "off";
}

/** @param {number} target */
function stopAt(target) {
  setPlaying(null);
  moment = Math.max(0, Math.min(timeline.length, target));
  show();
}

function play() {
  if (moment === timeline.length) stopAt(0);
  let [before, due] = [performance.now(), 1];
  const frame = () => {
    const now = performance.now();
    // A hidden tab gets no frames, and that time is not made up.
    due += (Math.min(now - before, 250) / 1000) * Number(speed.value);
    before = now;
    if (moment + due >= timeline.length) return stopAt(timeline.length);
    if (due >= 1) {
      moment += Math.floor(due);
      due %= 1;
      show();
    }
    playing = requestAnimationFrame(frame);
  };
  setPlaying(requestAnimationFrame(frame));
}

/** @param {number} notches */
function changeSpeed(notches) {
  speed.selectedIndex = Math.max(0, Math.min(SPEEDS.length - 1, speed.selectedIndex + notches));
}

function changeTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

/** @type {{ button?: string, keys: string[], act: () => void }[]} A presenter's clicker sends the page keys. */
const ACTIONS = [
  { button: "play", keys: [" "], act: () => (playing === null ? play() : stopAt(moment)) },
  { button: "previous", keys: ["arrowleft", "pageup"], act: () => stopAt(moment - 1) },
  { button: "next", keys: ["arrowright", "pagedown"], act: () => stopAt(moment + 1) },
  { button: "first", keys: ["home"], act: () => stopAt(0) },
  { button: "last", keys: ["end"], act: () => stopAt(timeline.length) },
  { button: "next-route", keys: ["n"], act: () => stopAt(timeline.goals[timeline.routesBy(moment)] ?? moment) },
  { keys: ["p"], act: () => stopAt(timeline.goals[timeline.routesBy(moment - 1) - 1] ?? moment) },
  { keys: ["+", "="], act: () => changeSpeed(1) },
  { keys: ["-"], act: () => changeSpeed(-1) },
  { button: "theme", keys: ["t"], act: changeTheme },
];

for (const { button, act } of ACTIONS) {
  if (button) find(button, HTMLElement).addEventListener("click", act);
}
// The keys mean the same wherever the focus is. Enter still presses the button that has it.
document.addEventListener("keydown", (event) => {
  const action = ACTIONS.find(({ keys }) => keys.includes(event.key.toLowerCase()));
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action.act();
});
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

scrubber.max = String(timeline.length);
scrubber.addEventListener("input", () => stopAt(scrubber.valueAsNumber));
speed.append(...SPEEDS.map((rate) => new Option(`${rate.toLocaleString("en")} a second`, String(rate))));
speed.value = "4";

stopAt(0);
new ResizeObserver(() => {
  board.layOut();
  show();
}).observe(find("stage", HTMLElement), { box: "border-box" });
