// Passes the browser's events on, as `src/viewer/page/input.rs` reads them. `send` returns whether the viewer
// has a use for one, and only then is the browser kept from acting on it.

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

function modifiers(event) {
  // Windows reports AltGr, which types characters, as Ctrl and Alt.
  const isAltGr = event.getModifierState("AltGraph") && !IS_APPLE;
  return {
    alt: event.altKey && !isAltGr,
    ctrl: event.ctrlKey && !isAltGr,
    shift: event.shiftKey,
    cmd: event.metaKey && IS_APPLE,
  };
}

function on(target, type, handle) {
  const listener = (event) => {
    if (handle(event)) event.preventDefault();
  };
  target.addEventListener(type, listener, { passive: false });
}

const isInTheClipboardsBox = (event) => Boolean(event.target.closest?.("dialog[open]"));

export function listenToKeys(send, typing) {
  const key = (event) => {
    const isTheButtons = event.target.matches?.("button, a") && ["Enter", " "].includes(event.key);
    if (event.isComposing || event.keyCode === 229 || isTheButtons || isInTheClipboardsBox(event)) return false;
    const { key, code, repeat } = event;
    return send({ type: "key", key, code, repeat, pressed: event.type === "keydown", modifiers: modifiers(event) });
  };
  on(window, "keydown", key);
  on(window, "keyup", key);
  on(window, "focus", () => send({ type: "focus", focused: true }));
  on(window, "blur", () => send({ type: "focus", focused: false }));
  if (typing) listenToTyping(send, typing);
}

/** A phone's keyboard, and any that composes characters, types into a field instead of sending keys. */
function listenToTyping(send, field) {
  const backspace = () => send({ type: "backspace" });
  let sent = [];
  on(field, "beforeinput", (event) => event.inputType === "deleteContentBackward" && !field.value && backspace());
  on(field, "input", () => {
    const now = [...field.value];
    while (sent.some((letter, place) => letter !== now[place])) {
      sent.pop();
      backspace();
    }
    send({ type: "text", text: now.slice(sent.length).join("") });
    sent = now;
  });
  on(field, "blur", () => {
    field.value = "";
    sent = [];
  });
}

/** `onLift` is told where a finger has left. */
export function listenToPointers(send, canvas, isEmbedded, onLift) {
  const at = (event) => [event.clientX, event.clientY];
  const touch = (event, phase) => send({ type: "touch", id: event.pointerId, phase, at: at(event) });
  const isTouch = (event) => event.pointerType === "touch";
  // `buttons` has a bit for each, since a second button that is pressed comes only as a move.
  const mouse = (event) => send({ type: "mouse", at: at(event), buttons: event.buttons, modifiers: modifiers(event) });

  on(canvas, "pointerdown", (event) => {
    window.focus();
    if (document.activeElement?.matches("button, a")) document.activeElement.blur();
    canvas.setPointerCapture(event.pointerId);
    return isTouch(event) ? touch(event, "start") : mouse(event);
  });
  on(canvas, "pointermove", (event) => (isTouch(event) ? touch(event, "move") : mouse(event)));
  on(canvas, "pointerup", (event) => {
    if (!isTouch(event)) return mouse(event);
    onLift(...at(event));
    return touch(event, "end");
  });
  on(canvas, "pointercancel", (event) => (isTouch(event) ? touch(event, "cancel") : mouse(event)));
  on(canvas, "pointerleave", (event) => !isTouch(event) && send({ type: "leave" }));
  on(canvas, "contextmenu", () => true);
  on(canvas, "wheel", (event) => {
    // Browsers report a pinch on a trackpad as the wheel with Ctrl.
    if (event.ctrlKey)
      return send({ type: "pinch", factor: Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 100) });
    // The page that it is in scrolls.
    if (isEmbedded) return false;
    const inLines = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL;
    return send({ type: "wheel", delta: [-event.deltaX, -event.deltaY], inLines });
  });
}

export function listenToTransfers(send, openFiles) {
  const receive = (transfer, type) => {
    const folder = [...transfer.items].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
    if (folder) return send({ type: "error", text: `“${folder.name}” is a folder: drop the files that are in it` });
    if (transfer.files.length > 0) return openFiles([...transfer.files]);
    return send({ type, text: transfer.getData("text/plain") });
  };
  on(window, "dragover", () => true);
  on(window, "drop", (event) => receive(event.dataTransfer, "open"));
  on(window, "paste", (event) => !isInTheClipboardsBox(event) && receive(event.clipboardData, "paste"));
}
