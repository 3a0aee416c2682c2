import { readEnv } from "#lib/config/env.ts";
import { messageOf } from "#lib/config/log.ts";
import { migrateAtDeploy } from "#lib/deploy.ts";

try {
  console.log(await migrateAtDeploy(readEnv()));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
