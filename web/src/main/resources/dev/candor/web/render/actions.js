// @ts-check
// Opens dialogs, and sends each action once. A refusal is told beside its button.

let acting = false;

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (!button) {
    return;
  }
  // The second click of two may land on the next page, where Hold has become Release.
  if (event.detail > 1 && button.form?.hasAttribute("data-action")) {
    event.preventDefault();
    return;
  }
  const dialog = document.getElementById(button.dataset.opens ?? "");
  if (dialog instanceof HTMLDialogElement) {
    dialog.showModal();
  } else if (button.hasAttribute("data-closes")) {
    button.closest("dialog")?.close();
  }
});

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @returns {Promise<string | URL>} Why it was not done, or else the page that shows the result.
 */
async function send(form, button) {
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    body.append(name, String(value));
  }
  if (button instanceof HTMLButtonElement && button.name) {
    body.append(button.name, button.value);
  }
  try {
    // With it, the same retry leads to the same new job, even from a page that was loaded again.
    const headers = { "Idempotency-Key": `${form.id}-${encodeURIComponent(body.get("task") ?? "").slice(0, 200)}` };
    const answer = await fetch(form.action, { method: "POST", body, headers });
    if (answer.redirected) {
      return new URL(answer.url);
    }
    // The session has ended, so this page now asks for a login.
    if (answer.status === 401) {
      return new URL(location.href);
    }
    const cause = causeOf(answer.status, await answer.text());
    return `${cause.charAt(0).toUpperCase()}${cause.slice(1)}${cause.endsWith("?") ? "" : "."}`;
  } catch {
    return "The server did not answer, so this may or may not have been done.";
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement && form.hasAttribute("data-action"))) {
    return;
  }
  event.preventDefault();
  if (acting) {
    return;
  }
  acting = true;
  const note = /** @type {Element} */ (form.querySelector(".refusal"));
  note.textContent = "";
  form.setAttribute("aria-busy", "true");
  const outcome = await send(form, event.submitter);
  if (outcome instanceof URL && outcome.pathname === location.pathname) {
    location.reload();
    return;
  }
  if (outcome instanceof URL) {
    location.assign(outcome);
    return;
  }
  release();
  note.textContent = outcome;
});

function release() {
  acting = false;
  document.querySelector("form[aria-busy]")?.removeAttribute("aria-busy");
}

// Back may bring this page out of the browser's cache, as it was when its action led away.
window.addEventListener("pageshow", (event) => {
  if (event.persisted) {
    release();
    document.querySelector("dialog[open]")?.closest("dialog")?.close();
  }
});
