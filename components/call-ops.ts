export type Answer<Data = object> = Partial<Data> & {
  message?: string;
  error?: string;
  isUnanswered?: boolean;
};

/** From the browser. With fields it is an action. */
export async function callOps<Data>(path: string, fields?: FormData): Promise<Answer<Data>> {
  try {
    return await (await fetch(path, fields && { method: "POST", body: fields })).json();
  } catch {
    const error =
      "Docket did not answer. Check your connection, then reload to see whether anything changed.";
    return { error, isUnanswered: true } as Answer<Data>;
  }
}
