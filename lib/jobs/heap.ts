import { setFlagsFromString } from "node:v8";

/**
 * For a process that runs for weeks. On a large machine V8 lets the heap reach four times what is in use before
 * it collects, and the process keeps much of that peak, which also slows every program that it starts.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=50");
}
