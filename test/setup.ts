import fc from "fast-check";

fc.configureGlobal({ seed: 2352, numRuns: 60 });
