/** Talks to the server. */

/** @import { Job } from "./types.js" */

export const STALE = 409;
export const UNFINISHED = 428;
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [40, 400];

export class Refusal extends Error {
  /**
   * @param {string} text
   * @param {number} status
   */
  constructor(text, status = 0) {
    super(text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : "."));
    this.status = status;
  }
}

/**
 * @param {"GET" | "POST" | "PUT" | "DELETE"} method
 * @param {string} path
 * @param {object} [data] Sent as JSON, unless it is a file.
 * @returns {Promise<any>}
 */
export async function call(method, path, data) {
  const sent =
    data instanceof File
      ? { body: data }
      : data && { body: JSON.stringify(data), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`/api/${path}`, { method, ...sent }).catch(() => {
    throw new Refusal("Upcard is not answering. Your games are saved: start upcard serve again");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal(answer.error ?? "that did not work", response.status);
  return answer;
}

/** The page names a new game, so that asking for it twice makes only one. */
export function newName() {
  return crypto.randomUUID().replaceAll("-", "").slice(-16);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Waits for a job's result. There is none if it was stopped, or the player has left.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @param {(job: Job) => unknown} [onNews]
 */
export async function resultOf(job, signal, onNews) {
  for (let wait = FIRST_WAIT_MS; job.state === "waiting" || job.state === "running"; wait *= 1.15) {
    onNews?.(job);
    await pause(Math.min(wait, LONGEST_WAIT_MS));
    if (signal.aborted) return undefined;
    job = await call("GET", `jobs/${job.job}`);
  }
  if (job.state === "failed") throw new Refusal(job.error ?? "");
  return job.state === "done" ? job.result : undefined;
}
