// What covers the page while the program loads, or when it cannot go on.

const element = (id) => document.getElementById(id);

export function showDownload(done, total) {
  if (total >= done) {
    element("download").max = total;
    element("download").value = done;
  }
}

let hasFailed = false;

export function uncover() {
  element("cover").hidden = !hasFailed;
}

/** A failure that says what the visitor can do. `wayOut` is the text and the address of a link. */
export class Failure extends Error {
  constructor(heading, cause, advice, wayOut) {
    super(cause);
    this.heading = heading;
    this.advice = advice;
    this.wayOut = wayOut;
  }
}

/** Only the first is shown, since any others follow from it. */
export function showFailure({ heading, message, advice, wayOut }) {
  if (hasFailed) return;
  hasFailed = true;
  element("heading").textContent = heading;
  element("cause").textContent = message.charAt(0).toUpperCase() + message.slice(1);
  element("advice").textContent = advice;
  if (wayOut) {
    element("way-out").textContent = wayOut.text;
    element("way-out").href = wayOut.address;
    element("way-out").hidden = false;
  }
  element("download").hidden = true;
  element("cover").hidden = false;
}

export function showCrash(cause, wayOut) {
  const advice = "Reload the page to go on. Its worlds come back as they were last stored.";
  showFailure(new Failure("torus-life has stopped", cause, advice, wayOut));
}
