export type Job = { name: "deliveries" } | { name: "advance"; caseId: number };

/** Says that there is work. It is only a hint: the sweep finds whatever is due without it. */
export type Wake = (job: Job) => Promise<void>;
