// How signs and alphabets are named on the page.

export const isWord = (label) => [...label].length > 1;

export const nameOf = (label) => (isWord(label) ? label : label.toUpperCase());

export const titleOf = ({ name }) => name.toUpperCase();
