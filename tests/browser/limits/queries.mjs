// What Node.js and the worker both do with a job.

const shortened = (_, it) =>
  (typeof it === "string" || Array.isArray(it)) && it.length > 4000
    ? [it.slice(0, 2000), it.slice(-2000)]
    : it;

/** Asks each query, and returns the answers and failures as text. `ask` throws an Error only for a crash. */
export async function askAll(ask, queries) {
  let [said, last] = [""];
  for (const [name, query] of queries) {
    try {
      last = await ask(name, name === "printComparison" ? { comparison: last, format: "markdown" } : query);
      said += JSON.stringify(last ?? null, shortened);
    } catch (failure) {
      if (failure instanceof Error) throw failure;
      said += failure.message;
    }
  }
  return said;
}
