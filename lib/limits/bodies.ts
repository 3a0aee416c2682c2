/** A webhook's signature can be checked only at its last byte, so anyone can make Docket hold a body until then. */

/** GitHub sends nothing larger. */
const maxBodyBytes = 25 * 1024 * 1024;
const maxHeldBytes = 4 * maxBodyBytes;

type Arriving = { chunks: Uint8Array[]; bytes: number };

/** Oldest first. */
const arriving = new Set<Arriving>();
let heldBytes = 0;

function drop(body: Arriving): void {
  if (arriving.delete(body)) heldBytes -= body.bytes;
  body.chunks = [];
}

const tooLarge = () => Response.json({ message: "The body is larger than 25 MB." }, { status: 413 });
const crowdedOut = () =>
  Response.json(
    { message: "Too many large bodies are arriving at once. Send this one again." },
    { status: 503, headers: { "retry-after": "5" } },
  );

/** The body, or the answer that refuses it. The oldest gives way, so a sender who stalls cannot keep GitHub out. */
export async function readBody(request: Request): Promise<Buffer | Response> {
  if (Number(request.headers.get("content-length")) > maxBodyBytes) return tooLarge();
  const body: Arriving = { chunks: [], bytes: 0 };
  arriving.add(body);
  try {
    for await (const chunk of request.body ?? []) {
      if (!arriving.has(body)) break;
      if (body.bytes + chunk.length > maxBodyBytes) return tooLarge();
      body.chunks.push(chunk);
      body.bytes += chunk.length;
      heldBytes += chunk.length;
      for (const oldest of arriving) {
        if (heldBytes <= maxHeldBytes) break;
        drop(oldest);
      }
    }
    return arriving.has(body) ? Buffer.concat(body.chunks) : crowdedOut();
  } finally {
    drop(body);
  }
}
