// What the sentence editor says. It comes with the settings, in the user's language.

export const strings = {};

export function setStrings(given) {
  Object.assign(strings, given);
}
