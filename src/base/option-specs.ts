import { numberFlag } from "./parsers.js";

/** Turns a flag's text into the option's value. `earlier` is its value so far, for a flag that repeats. */
export type Parser = (text: string, earlier: never) => unknown;

/** The one description of an option. Its flag, its line in the help, its type and the check of its name come from this. */
export interface OptionSpec<Value = unknown> {
  readonly help: string;
  /** How the flag's value is written, such as `<share>`. Empty for a switch, and null where only the library takes it. */
  readonly usage: string | null;
  readonly parse?: Parser | undefined;
  readonly choices?: readonly string[];
  readonly heading?: string;
  readonly isRequired?: boolean;
  /** Never set: it carries the option's type. */
  readonly type?: Value;
}

export type OptionSpecs = Readonly<Record<string, OptionSpec>>;

type Mandatory = { readonly isRequired: true };
type ValueOf<Spec> = Spec extends OptionSpec<infer Value> ? Value : never;

/** The library's options, as their descriptions give them. */
export type OptionsOf<Specs extends OptionSpecs> = {
  readonly [Name in keyof Specs as Specs[Name] extends Mandatory ? Name : never]: ValueOf<Specs[Name]>;
} & {
  readonly [Name in keyof Specs as Specs[Name] extends Mandatory ? never : Name]?: ValueOf<Specs[Name]> | undefined;
};

/** Its value is text, unless a type is given. */
export function flag(usage: string, help: string, parse?: Parser): OptionSpec<string>;
export function flag<Value>(usage: string, help: string, parse?: Parser): OptionSpec<Value>;
export function flag(usage: string, help: string, parse?: Parser): OptionSpec {
  return { usage, help, parse };
}

export function numeric(usage: string, help: string): OptionSpec<number> {
  return flag<number>(usage, help, numberFlag);
}

export function toggle(help: string): OptionSpec<boolean> {
  return flag<boolean>("", help);
}

/** TypeScript widens `"last"` to any text in options that are kept in a variable, so the library checks the value itself. */
export function oneOf<const Choice extends string>(
  usage: string,
  help: string,
  choices: readonly Choice[],
): OptionSpec<Choice | (string & {})> {
  return { usage, help, choices };
}

/** For what the command line takes as an argument, or cannot take at all. */
export function withoutFlag<Value>(help: string): OptionSpec<Value> {
  return { usage: null, help };
}

export function required<Value>(spec: OptionSpec<Value>): OptionSpec<Value> & Mandatory {
  return { ...spec, isRequired: true };
}

/** Puts options under a heading of the help. */
export function under<Specs extends OptionSpecs>(heading: string, specs: Specs): Specs {
  return Object.fromEntries(Object.entries(specs).map(([name, spec]) => [name, { ...spec, heading }])) as Specs;
}
