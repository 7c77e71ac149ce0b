/** 128 bits as text, for a salt or a request's id. Unlike randomUUID, this works over plain HTTP. */
export function randomText() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
