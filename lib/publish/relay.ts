import { Refused, type Sender } from "./sender.ts";

export const relay: Sender<"relay"> = {
  async look({ service, request, writeId }, { relayTo }, since) {
    const connector = await relayTo(service);
    if (typeof connector === "string") throw new Refused(connector);
    const receipt = await connector.look(request, writeId, since);
    return receipt === undefined
      ? undefined
      : [{ type: "relay-answered", service, isDone: true, text: receipt }];
  },
  async send({ service, request, writeId }, { relayTo }) {
    const connector = await relayTo(service);
    if (typeof connector === "string") throw new Refused(connector);
    return [{ type: "relay-answered", service, isDone: true, text: await connector.send(request, writeId) }];
  },
};
