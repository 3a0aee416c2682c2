import { onTestFinished, test, vi } from "vitest";
import { contract, runCheck, sourceContract } from "#lib/sandbox/contract.ts";
import { serve } from "./registry.ts";

/** A test for each check of the sandbox contract, with an npm registry on loopback. */
export function testContract(sandboxes, history) {
  test.for(Object.entries(contract))("%s", async ([, check]) => {
    const registry = await serve((_, response) => response.end("{}"));
    vi.stubEnv("npm_config_registry", registry.url);
    onTestFinished(() => void vi.unstubAllEnvs());
    await runCheck(check, await sandboxes());
  });
  test.for(Object.keys(sourceContract({})))("%s", async (name) =>
    runCheck(sourceContract(await history())[name], await sandboxes()),
  );
}
