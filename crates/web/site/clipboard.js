// The clipboard. Where a browser refuses it, the visitor is given a text box to use their own keys or menu on.

const element = (id) => document.getElementById(id);

/** The keys must go back to the viewer at once. */
function closeBox() {
  document.activeElement?.blur();
  element("clipboard").close();
}

function showBox(request, text) {
  element("request").textContent = request;
  element("text").value = text;
  element("text").readOnly = text !== "";
  element("done").onclick = closeBox;
  if (!element("clipboard").open) element("clipboard").showModal();
  element("text").select();
}

export async function copy(send, text, notice) {
  try {
    await navigator.clipboard.writeText(text);
    if (notice) send({ type: "info", text: notice });
  } catch {
    send({ type: "warning", text: "the browser would not let this page copy" });
    showBox("Copy this yourself:", text);
  }
}

/** It comes as an event of this type. */
export async function readClipboard(send, type) {
  try {
    send({ type, text: await navigator.clipboard.readText() });
  } catch {
    showBox("The browser would not show its clipboard. Paste here:", "");
    element("text").onpaste = (event) => {
      if (element("text").readOnly) return;
      closeBox();
      send({ type, text: event.clipboardData.getData("text/plain") });
    };
  }
}
