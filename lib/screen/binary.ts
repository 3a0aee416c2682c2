/** Opens git's binary hunks, since one NUL byte or a line in .gitattributes makes git call any file binary. */
import { isUtf8 } from "node:buffer";
import { inflateSync } from "node:zlib";

const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const lengths = digits.slice(10, 62);

function decodeRow(row: string): Buffer {
  const bytes = Buffer.alloc(52);
  for (let group = 0; group * 5 + 1 < row.length; group++) {
    const five = [...row.slice(group * 5 + 1, group * 5 + 6)];
    const value = five.reduce((sum, digit) => sum * 85 + digits.indexOf(digit), 0);
    bytes.writeUInt32BE(value, group * 4);
  }
  return bytes.subarray(0, lengths.indexOf(row.charAt(0)) + 1);
}

/** A delta holds only the bytes that are new, so it can be searched but is never the file's text. */
export function openBinary([heading = "", ...rows]: string[], maxBytes: number) {
  try {
    const bytes = inflateSync(Buffer.concat(rows.map(decodeRow)), { maxOutputLength: maxBytes });
    const isText = heading.startsWith("literal ") && isUtf8(bytes);
    return { isText, content: bytes.toString(isText ? "utf8" : "latin1") };
  } catch {
    return undefined;
  }
}
