import { z } from "zod";

export const jobSchema = z.discriminatedUnion("name", [
  z.object({ name: z.literal("deliveries") }),
  z.object({ name: z.literal("advance"), caseId: z.number() }),
  z.object({ name: z.literal("history"), repositoryId: z.number() }),
]);

export type Job = z.output<typeof jobSchema>;

/** Says that there is work. It is only a hint: the sweep finds whatever is due without it. */
export type Wake = (job: Job) => Promise<void>;
