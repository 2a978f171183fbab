// The build bundles this file: the package holds every encoding, in 28 MB.
export { countTokens } from "gpt-tokenizer/encoding/o200k_base";
