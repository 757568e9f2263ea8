// Shows whose phone this is: the player's name, colour and number.
import { byId, setText } from "../shared/dom.js";

/** @param {{name: string, colour?: string}} device */
export function showOwner({ name, colour }) {
  document.body.style.setProperty("--player", colour || "");
  for (const place of document.querySelectorAll(".seat-name")) setText(place, name);
}

/** @param {string} title Such as "Player 2", or empty while there is no session. */
export function showSeat(title) {
  const seat = byId("seat");
  if (title === "" || title === byId("player").textContent) return;
  setText(byId("player"), title);
  for (const place of document.querySelectorAll(".seat-number")) setText(place, title.replace(/\D/g, ""));
  seat.hidden = false;
  // Putting it back starts its animation again.
  byId("glass").append(seat);
}
