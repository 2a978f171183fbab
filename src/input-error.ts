/** Bad input or usage. The message gives the place, the value and the remedy, and is fit to show as it is. */
export class InputError extends Error {
  override readonly name: string = "InputError";
}
