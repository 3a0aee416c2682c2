import { randomUUID } from "node:crypto";
import { openConnector, type Variables } from "./relay.ts";

/** Opens a connector for a test, with short ways to call it. */
export function connect(name: string, env: Variables) {
  const variables = { ...env, [`DOCKET_${name.toUpperCase()}_REPOS`]: "acme/parser" };
  const relay = openConnector(name, variables, { fullName: "acme/parser", enabled: [name] });
  if (typeof relay === "string") throw new Error(relay);

  const request = (operation: string, input: object = {}) => {
    const parsed = relay.parse(operation, input);
    if (typeof parsed === "string") throw new Error(parsed);
    return parsed;
  };
  return {
    relay,
    request,
    read: async (operation: string, input?: object) =>
      JSON.parse(await relay.read(request(operation, input))),
    write(operation: string, input: object) {
      const [parsed, id, since] = [request(operation, input), randomUUID(), new Date()];
      return { send: () => relay.send(parsed, id), look: () => relay.look(parsed, id, since) };
    },
  };
}
