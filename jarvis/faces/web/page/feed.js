// His events. A browser allows a site six connections, so one tab holds the stream and passes it on to the others.
// The tab that was last opened or looked at is the one, since a phone stops those in the background.
import { events, Refused, SILENCE_MILLISECONDS } from "./api.js";
import { complainUnlessOutage } from "./notice.js";
import { isReachable } from "./presence.js";

const RETRY_MILLISECONDS = 2000;
/** A tab can end with no word of it. One in the background keeps no good time, so it waits longer. */
const ALIVE_MILLISECONDS = 2000;
const SPREAD_MILLISECONDS = 300;

/** Besides the daemon's events, `onEvent` gets one of type `unreachable`. Each waits for what the last returned. */
export function follow(onEvent) {
  const tabs = new BroadcastChannel("events");
  let handling = Promise.resolve();
  /** `{rank, hangUp, hasBegun}`, while this tab holds the stream. Of two that do, the lower rank lets go. */
  let held = null;
  let highestRank = 0;
  let takingOver;

  const handle = (event) => (handling = handling.then(() => onEvent(event)).catch(reportError));

  function letGo() {
    clearTimeout(takingOver);
    held?.hangUp.abort();
    held = null;
  }

  /** A stream opens with a status, at which a tab loads everything. The others need that only after a gap. */
  async function hold(isAfterGap) {
    letGo();
    const mine = (held = { rank: Math.max(Date.now(), highestRank + 1) + Math.random() });
    const pass = (event) => {
      tabs.postMessage({ rank: mine.rank, event: isAfterGap || mine.hasBegun || event.type !== "status" ? event : null });
      mine.hasBegun = true;
      return handle(event);
    };
    while (held === mine) {
      mine.hangUp = new AbortController();
      try {
        for await (const event of events("GET", "events?watch=true", null, mine.hangUp)) if (held === mine) await pass(event);
      } catch (error) {
        if (mine.hangUp.signal.aborted) continue;
        if (error instanceof Refused) complainUnlessOutage(error);
        await pass({ type: "unreachable" });
        await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
      }
    }
  }

  tabs.onmessage = ({ data: { rank, event, isLeaving } }) => {
    if (rank < Math.max(held?.rank ?? 0, highestRank)) return;
    highestRank = rank;
    letGo();
    const patience = document.hidden ? SILENCE_MILLISECONDS : 3 * ALIVE_MILLISECONDS;
    takingOver = setTimeout(hold, (isLeaving ? 0 : patience) + Math.random() * SPREAD_MILLISECONDS, true);
    if (event) handle(event);
    // The new holder has got through where the last had not, and kept its status to itself.
    else if (event === null && !isReachable()) hold(true);
  };

  setInterval(() => held?.hasBegun && tabs.postMessage({ rank: held.rank }), ALIVE_MILLISECONDS);
  // A phone that has slept or changed network may hold a stream that is dead.
  document.onvisibilitychange = window.ononline = () => document.hidden || hold(Boolean(held));
  addEventListener("pagehide", () => held && tabs.postMessage({ rank: held.rank, isLeaving: true }));
  hold(false);
}
