"""`recut compare REFERENCE CANDIDATE --cutoff 0.95` with polars and SciPy. Prints the counts as JSON."""
import json
import sys

import polars as pl
from scipy.stats import binomtest

reference, candidate = (pl.scan_ndjson(path) for path in sys.argv[1:3])
first = pl.col("first_verdict" if "first_verdict" in candidate.collect_schema() else "verdict")
trusted = pl.col("verdict_reference")
counts = (
    candidate.join(reference, on="id", suffix="_reference", validate="1:1")
    .filter((pl.col("answer") == pl.col("answer_reference")) & (pl.col("probability") >= 0.95))
    .group_by("category")
    .agg(
        compared=pl.len(),
        lenient=((first == "pass") & (trusted == "fail")).sum(),
        strict=((first == "fail") & (trusted == "pass")).sum(),
    )
    .collect()
)


def figures(compared, lenient, strict):
    return dict(
        compared=compared,
        lenient=lenient,
        strict=strict,
        interval=list(binomtest(compared - lenient - strict, compared).proportion_ci()),
        pValue=binomtest(lenient, lenient + strict).pvalue if lenient + strict else 1,
    )


categories = {name: figures(*row) for name, *row in counts.iter_rows()}
print(json.dumps(dict(overall=figures(*counts.drop("category").sum().row(0)), categories=categories)))
