export const defaultOutputBytes = 1024 * 1024;

export type Output = { bytes: Buffer; truncated: boolean };

/** How much of a stream's start and end to keep. One more byte of the end shows that some was lost. */
export function halves(limit = defaultOutputBytes) {
  const head = Math.floor(limit / 2);
  return { head, tail: limit - head + 1 };
}

export function joinHalves(head: Buffer, tail: Buffer, limit = defaultOutputBytes): Output {
  const truncated = head.length + tail.length > limit;
  return { bytes: Buffer.concat([head, truncated ? tail.subarray(1) : tail]), truncated };
}

/** Reads a stream to its end in bounded memory. */
export async function collect(stream: AsyncIterable<Buffer>, limit?: number): Promise<Output> {
  const size = halves(limit);
  const head: Buffer[] = [];
  const tail: Buffer[] = [];
  let headBytes = 0;
  let tailBytes = 0;
  for await (const chunk of stream) {
    const taken = Math.min(chunk.length, size.head - headBytes);
    if (taken > 0) head.push(chunk.subarray(0, taken));
    headBytes += taken;
    tail.push(chunk.subarray(taken));
    tailBytes += chunk.length - taken;
    while (tail[0] && tailBytes - tail[0].length >= size.tail) tailBytes -= tail.shift()?.length ?? 0;
  }
  return joinHalves(Buffer.concat(head), Buffer.concat(tail).subarray(-size.tail), limit);
}
