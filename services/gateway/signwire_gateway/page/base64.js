// Pictures and sounds come inside JSON messages.

export function blobOf(base64, type) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  // Uint8Array.from with a callback takes many times as long, and this runs for every frame.
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes], { type });
}
