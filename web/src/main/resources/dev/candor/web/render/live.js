// @ts-check
// Keeps each element with data-live up to date.

/** @typedef {CustomEvent<{elt: HTMLElement, xhr: XMLHttpRequest, successful: boolean}>} Exchange */

const SHORTEST_PAUSE = 2000;
const LONGEST_PAUSE = 30000;
/** A pause is this many times as long as the answer took, which bounds what a page costs its server. */
const PAUSE_FACTOR = 20;

/** An answer that takes longer than this, and than thrice the last one, makes the page stale. */
const PATIENCE = 5000;

/**
 * The updates of one element. Times are from `performance.now()`.
 *
 * @typedef {{asked: number, due: number, took: number, freshAt: number, failure: string}} Turn
 */

/** @type {WeakMap<Element, Turn>} */
const turns = new WeakMap();
const pauseButton = document.getElementById("pause");
const trouble = document.getElementById("trouble");
let paused = false;

/** @returns {boolean} Whether the visitor is looking, and is not about to copy something. */
function isWatched() {
  return !paused && !document.hidden && (document.getSelection()?.isCollapsed ?? true);
}

/** @param {Element} element */
function turnOf(element) {
  const now = performance.now();
  const turn = turns.get(element) ?? { asked: now, due: now + SHORTEST_PAUSE, took: 0, freshAt: now, failure: "" };
  turns.set(element, turn);
  return turn;
}

/** @param {Turn} turn */
function troubleOf(turn) {
  const late = turn.due === Infinity && performance.now() - turn.asked > Math.max(PATIENCE, 3 * turn.took);
  return turn.failure || (late ? "the server does not answer" : "");
}

/**
 * Leaves the same text alone, since a screen reader would say it again.
 *
 * @param {HTMLElement} element
 * @param {string} text
 */
function say(element, text) {
  element.hidden = text === "";
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/** @param {Turn[]} live */
function showState(live) {
  if (!pauseButton || !trouble) {
    return;
  }
  const cause = live.map(troubleOf).find(Boolean);
  const freshAt = Math.min(performance.now(), ...live.map((turn) => turn.freshAt));
  const since = new Date(performance.timeOrigin + freshAt).toLocaleTimeString();
  const state = cause ? "stale" : isWatched() ? "live" : "paused";
  pauseButton.dataset.state = state;
  say(pauseButton, live.length === 0 ? "" : { live: "Live", paused: `Paused since ${since}`, stale: "Stale" }[state]);
  say(trouble, cause ? `This page is as of ${since}: ${cause}.` : "");
}

function refresh() {
  const live = [...document.querySelectorAll("[data-live]")];
  for (const element of live) {
    if (turnOf(element).due <= performance.now() && isWatched()) {
      element.dispatchEvent(new Event("refresh"));
    }
  }
  showState(live.map(turnOf));
}

/**
 * @param {number} status 0 if there was no answer
 * @param {string} body a problem document, unless a proxy has answered
 * @returns {string}
 */
function causeOf(status, body) {
  try {
    return JSON.parse(body).detail;
  } catch {
    return status === 0 ? "the server does not answer" : `the answer was ${status}`;
  }
}

// A job's page stays on the attempt that it opened on, though it would now open on another.
document.addEventListener("htmx:configRequest", (event) => {
  const request = /** @type {CustomEvent<{elt: Element, path: string}>} */ (event).detail;
  const shown = request.elt.querySelector("[data-shown]")?.getAttribute("data-shown");
  if (shown) {
    const address = new URL(request.path, location.href);
    new URLSearchParams(shown).forEach((value, name) => {
      address.searchParams.set(name, value);
    });
    request.path = address.pathname + address.search;
  }
});

document.addEventListener("htmx:beforeRequest", (event) => {
  Object.assign(turnOf(/** @type {Exchange} */ (event).detail.elt), { asked: performance.now(), due: Infinity });
});

document.addEventListener("htmx:afterRequest", (event) => {
  const { elt, xhr, successful } = /** @type {Exchange} */ (event).detail;
  const turn = turnOf(elt);
  const now = performance.now();
  const took = now - turn.asked;
  // One slow answer is a server that was frozen. Only two in a row are a page that costs much.
  turn.due = now + Math.min(LONGEST_PAUSE, Math.max(SHORTEST_PAUSE, Math.min(took, turn.took) * PAUSE_FACTOR));
  turn.failure = successful ? "" : causeOf(xhr.status, xhr.responseText);
  if (successful) {
    Object.assign(turn, { took, freshAt: now });
  } else if (xhr.status === 401) {
    location.reload();
  }
});

pauseButton?.addEventListener("click", () => {
  paused = isWatched();
  document.getSelection()?.removeAllRanges();
  refresh();
});

// After Back, a browser would show what was typed for the next page above the list of this one.
window.addEventListener("pageshow", (event) => {
  if (event.persisted) {
    document.querySelector("form[role=search]")?.closest("form")?.reset();
  }
});

// An address that is to be shared should name only the filters in use.
document.addEventListener("formdata", (event) => {
  const fields = /** @type {FormDataEvent} */ (event).formData;
  [...fields]
    .filter(([, value]) => value === "")
    .forEach(([name]) => {
      fields.delete(name);
    });
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search instanceof HTMLElement && !document.activeElement?.matches("input, select")) {
    event.preventDefault();
    search.focus();
  }
});

// A search of many jobs comes in parts, and one that has found nothing leads on to the next.
const onward = document.querySelector("[data-onward]")?.getAttribute("data-onward");
if (onward) {
  location.replace(onward);
}

setInterval(refresh, 250);
refresh();
