// The page's hold on one episode. Requests run one at a time, in the order they were made.

import { call, download, serverAddress } from "./api.js";
import { dismissWarning, warn } from "./dom.js";

export class Session {
  #queue = Promise.resolve();
  #waiting = 0;

  constructor({ onStart, onStep, onBusy }) {
    Object.assign(this, { onStart, onStep, onBusy });
  }

  get last() {
    return this.frames.at(-1);
  }

  /** `choice` is the task, seed and reward mode, with an `agent` if that is who plays. */
  start(choice) {
    return this.run(async () => {
      const frame = await call("start", { ...choice, replaces: this.episode });
      const { Board } = await import(new URL(`../${frame.task.board}`, import.meta.url));
      Object.assign(this, { choice, episode: frame.episode, frames: [frame] });
      this.onStart(frame, Board);
      return frame;
    });
  }

  /** Take an action or, given none, let the agent take its next. */
  act(action) {
    const { choice } = this;
    return this.run(async () => {
      // A click on an episode that has since been replaced must not land in the new one.
      if (choice !== this.choice || (!action && this.last.done)) return undefined;
      const frame = await this.#kept((episode) => call("step", { episode, action }));
      this.frames.push(frame);
      this.onStep(frame);
      return frame;
    });
  }

  snippets() {
    return this.run(() => this.#kept((episode) => call("snippets", { episode, address: serverAddress })));
  }

  download(format, fileName) {
    return this.run(() => this.#kept((episode) => download({ episode, format }, fileName)));
  }

  /** Gives the job's result, or undefined after showing what went wrong. */
  run(job) {
    this.onBusy(++this.#waiting > 0);
    this.#queue = this.#queue
      .then(dismissWarning)
      .then(job)
      .catch((problem) => warn(problem.message))
      .finally(() => this.onBusy(--this.#waiting > 0));
    return this.#queue;
  }

  /** If the server has let the episode go, play it again up to here, and then ask. */
  async #kept(ask) {
    try {
      return await ask(this.episode);
    } catch (problem) {
      if (problem.code !== "EPISODE_EXPIRED") throw problem;
      const { episode } = await call("start", this.choice);
      for (const { action } of this.frames.slice(1)) {
        await call("step", { episode, action: this.choice.agent ? undefined : action });
      }
      this.episode = episode;
      return ask(episode);
    }
  }
}
