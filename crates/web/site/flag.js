// Tells a worker that is busy, and so gets no messages, that one is on its way.
//
// Shared memory would need headers that a static host does not send. But a blob's address is shared too: the page
// revokes one, and the worker finds out with a synchronous request. Each message brings the next address.

/** A request takes about a millisecond. */
const BETWEEN_REQUESTS = 30;

const newAddress = () => URL.createObjectURL(new Blob(["."]));

export class Flag {
  address = newAddress();

  raise() {
    URL.revokeObjectURL(this.address);
    this.address = newAddress();
  }
}

function isRevoked(address) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", address, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

let isForbidden;

export class FlagWatcher {
  #address;
  #isRaised = false;
  #lookedAt = 0;

  watch(address) {
    this.#isRaised &&= address === this.#address;
    this.#address = address;
  }

  /** For when the worker has just had its messages. */
  postpone() {
    this.#lookedAt = performance.now();
  }

  get isRaised() {
    if (!this.#isRaised && performance.now() - this.#lookedAt > BETWEEN_REQUESTS) {
      // A host's security policy may refuse every request, and all work must not be cancelled for that.
      isForbidden ??= isRevoked(newAddress());
      this.#isRaised = !isForbidden && isRevoked(this.#address);
      this.postpone();
    }
    return this.#isRaised;
  }
}
