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
 * @returns {Promise<string | null>} Why it was not done, or null if it was.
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
    const answer = await fetch(form.action, { method: "POST", body, redirect: "manual" });
    // A session that has ended leads to the login page, as success leads to the changed one.
    if (answer.type === "opaqueredirect" || answer.status === 401) {
      return null;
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
  const refusal = await send(form, event.submitter);
  if (refusal === null) {
    location.reload();
  } else {
    acting = false;
    form.removeAttribute("aria-busy");
    note.textContent = refusal;
  }
});
