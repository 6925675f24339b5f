// The table of inputs at the limits of docs/limits.md. A case has files, jobs (see hosts.mjs), and what opdoc must say.

export const MIB = 1 << 20;
/** No source spells this, since messages quote source: it shows only if the input was understood. */
const READ = /Wellread/;
export const ENORMOUS = 50_000;

export const CASES = [];

export const past = (name, jobs, says, files) => CASES.push({ name, jobs: jobs.split(" "), says, files });
export const within = (name, jobs, files, says = READ) =>
  CASES.push({ name, jobs: jobs.split(" "), says, files, isWithin: true });

/** Each shape makes files from a depth, and is tried at `under`, at `over` and far past. */
export function nesting(topic, jobs, { under, over, enormous = ENORMOUS, says, shows }, shapes) {
  for (const [name, files] of Object.entries(shapes)) {
    within(`${topic}: ${name} × ${under}`, jobs, () => files(under), shows);
    for (const depth of [over, enormous])
      past(`${topic}: ${name} × ${depth}`, jobs, says, () => files(depth));
  }
}

export const times = (count, make) => Array.from({ length: count }, (_, nth) => make(nth));
export const lines = (count, make) => `${times(count, make).join("\n")}\n`;
export const nest = (depth, open, core, close = "") => open.repeat(depth) + core + close.repeat(depth);
export const numbered = (count, make) => Object.fromEntries(times(count, make));
/** Each line one space further in, until that would make too large a file. */
export const stairs = (depth, make, step = " ") =>
  lines(Math.min(depth, 2000), (nth) => make(step.repeat(nth), nth));

export function filled(bytes, start, make, end = "") {
  const parts = [start];
  for (let left = bytes - start.length - end.length; ; ) {
    const part = make(parts.length);
    if (part.length > left) return parts.join("") + " ".repeat(left) + end;
    parts.push(part);
    left -= part.length;
  }
}
