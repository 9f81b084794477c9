export const NAME_RULE = "Up to 128 ASCII letters, digits, dots, hyphens and underscores, beginning with a letter or a digit.";

/** Known here as well as in the service, since a name such as ".." would never arrive there in a route. @param {string} text */
export const isImageName = (text) => /^[A-Za-z0-9][\w.-]{0,127}$/.test(text);

/** @param {string} text */
export function requireImageName(text) {
  if (!isImageName(text)) throw new Error(`"${text}" cannot be an image's name. ${NAME_RULE}`);
  return text;
}
