interface Problem {
  resource: string;
  code: string;
  field?: string;
  message?: string;
}

/** Something that GitHub would refuse, with the status and words that its API uses. */
export class Refusal extends Error {
  readonly status: number;
  readonly errors?: Problem[];

  constructor(status: number, message: string, errors?: Problem[]) {
    super(message);
    this.status = status;
    this.errors = errors;
  }
}

export function found<T>(value: T | undefined | null, message = "Not Found", status = 404): T {
  if (value === undefined || value === null) throw new Refusal(status, message);
  return value;
}

export function invalid(resource: string, detail: Partial<Problem>) {
  return new Refusal(422, "Validation Failed", [{ resource, code: "custom", ...detail }]);
}

export function checkBody(resource: string, body: string) {
  if ([...body].length <= 65_536) return;
  const message = "Body is too long (maximum is 65536 characters)";
  throw invalid(resource, { code: "unprocessable", field: "data", message });
}
