import { expect, onTestFinished, test, vi } from "vitest";
import { log } from "./log.ts";

test("an error that quotes a key or a password is logged without it", () => {
  vi.stubEnv("OPENAI_API_KEY", "a-refused-key");
  vi.stubEnv("DATABASE_URL", "postgres://docket:a-long-password@localhost/docket");
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.unstubAllEnvs();
  });
  const err = new Error("Incorrect key: a-refused-key, and a-long-password.");
  log.child({}, { level: "error" }).error({ err }, "A step failed");

  expect(JSON.parse(write.mock.calls[0][0]).err.message).toBe("Incorrect key: [secret], and [secret].");
});
