// The line that tells of a failure, or passes on a notice of his.
import { Unreachable } from "./api.js";
import { find, withCode } from "./dom.js";

let isAboutOutage = false;

export function notify(text, aboutOutage = false) {
  isAboutOutage = aboutOutage;
  find("#notice").replaceChildren(...withCode(text));
}

export const complain = (error) => notify(error.message, error instanceof Unreachable || error.status === 503);

export const clearOutageNotice = () => isAboutOutage && notify("");

/** For what the page loads by itself. An outage has its own line, and everything is loaded again when it ends. */
export const complainUnlessOutage = (error) => error instanceof Unreachable || error.status === 401 || complain(error);

/** An event handler that shows its failure to the user. */
export const handler = (action) => async (event) => {
  if (event.type === "submit") event.preventDefault();
  try {
    await action(event);
  } catch (error) {
    complain(error);
  }
};

find("#close-notice").onclick = () => notify("");
