/** Every failure of a connector. A refusal is final; anything else may pass on a later try. */
export class ConnectorError extends Error {
  override name = "ConnectorError";
  isRefusal: boolean;
  retryInMs?: number;

  constructor(message: string, options: { isRefusal: boolean; retryInMs?: number }) {
    super(message);
    this.isRefusal = options.isRefusal;
    this.retryInMs = options.retryInMs;
  }
}

export const refusal = (message: string) => new ConnectorError(message, { isRefusal: true });

export const outage = (message: string) => new ConnectorError(message, { isRefusal: false });

/** Waits a minute where the service named no time, or one that has passed. */
export const rateLimit = (waitMs: number) =>
  new ConnectorError("The rate limit is used up. Try again later.", {
    isRefusal: false,
    retryInMs: waitMs > 0 ? waitMs : 60_000,
  });

/** A write that may have arrived is given up, because a person can repeat it but cannot unsend it. */
export const cannotTell = (reason: string) =>
  refusal(`An earlier try may have arrived, but ${reason}. It was not sent again: check it by hand.`);
