// Archives that are small on disk and large unpacked. An entry is a name and its bytes, and equal bytes are
// compressed once.

import { crc32, deflateRawSync, gzipSync } from "node:zlib";

function once(compute) {
  const known = new Map();
  return (bytes) => known.get(bytes) ?? known.set(bytes, compute(bytes)).get(bytes);
}

/** Little-endian numbers, each given as its size in bytes and its value. */
function fields(...pairs) {
  const parts = [];
  for (let at = 0; at < pairs.length; at += 2) {
    const part = Buffer.alloc(pairs[at]);
    part.writeUIntLE(pairs[at + 1], 0, Math.min(pairs[at], 6));
    parts.push(part);
  }
  return Buffer.concat(parts);
}

/** With ZIP64's end records, which more than 65,535 entries need. */
export function zip(entries) {
  const packed = once((bytes) => [deflateRawSync(bytes), crc32(bytes)]);
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [path, bytes] of entries) {
    const [[body, crc], name] = [packed(bytes), Buffer.from(path)];
    const shared = fields(4, 20, 2, 8, 4, 0x210000, 4, crc, 4, body.length, 4, bytes.length, 4, name.length);
    directory.push(fields(4, 0x02014b50, 2, 20), shared, fields(10, 0, 4, offset), name);
    bodies.push(fields(4, 0x04034b50), shared, name, body);
    offset += 30 + name.length + body.length;
  }
  const [listing, count] = [Buffer.concat(directory), entries.length];
  return Buffer.concat([
    ...bodies,
    listing,
    fields(4, 0x06064b50, 8, 44, 2, 45, 2, 45, 8, 0, 8, count, 8, count, 8, listing.length, 8, offset),
    fields(4, 0x07064b50, 4, 0, 8, offset + listing.length, 4, 1),
    fields(4, 0x06054b50, 4, 0, 4, 0xffffffff, 4, 0xffffffff, 4, 0xffffffff, 2, 0),
  ]);
}

function tarHeader(path, size) {
  const header = Buffer.alloc(512);
  header.write(path);
  header.write(`${size.toString(8).padStart(11, "0")}\0${"0".repeat(11)}\0${" ".repeat(8)}0`, 124);
  const sum = header.reduce((total, byte) => total + byte);
  header.write(`${sum.toString(8).padStart(6, "0")}\0`, 148);
  return header;
}

/** Each large body is a gzip member of its own, and the headers between two bodies share one. */
export function tarGz(entries) {
  const packed = once((bytes) => gzipSync(Buffer.concat([bytes, Buffer.alloc(-bytes.length & 511)])));
  const [members, headers] = [[], []];
  const flush = () => members.push(gzipSync(Buffer.concat(headers.splice(0)), { level: 1 }));
  for (const [path, bytes] of entries) {
    headers.push(tarHeader(path, bytes.length));
    if (bytes.length === 0) continue;
    flush();
    members.push(packed(bytes));
  }
  headers.push(Buffer.alloc(1024));
  flush();
  return Buffer.concat(members);
}
