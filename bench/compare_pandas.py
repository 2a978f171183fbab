"""`recut compare REFERENCE CANDIDATE --cutoff 0.95` with pandas and SciPy. Prints the counts as JSON."""
import json
import sys

import pandas as pd
from scipy.stats import binomtest

reference, candidate = (pd.read_json(path, lines=True) for path in sys.argv[1:3])
joined = reference.merge(candidate, on="id", suffixes=("_reference", ""), validate="one_to_one")
first = "first_verdict" if "first_verdict" in candidate else "verdict"
compared = joined[(joined.answer == joined.answer_reference) & (joined.probability >= 0.95)]


def figures(rows):
    lenient = int(((rows[first] == "pass") & (rows.verdict_reference == "fail")).sum())
    strict = int(((rows[first] == "fail") & (rows.verdict_reference == "pass")).sum())
    return dict(
        compared=len(rows),
        lenient=lenient,
        strict=strict,
        interval=list(binomtest(len(rows) - lenient - strict, len(rows)).proportion_ci()),
        pValue=binomtest(lenient, lenient + strict).pvalue if lenient + strict else 1,
    )


categories = {name: figures(rows) for name, rows in compared.groupby("category")}
print(json.dumps(dict(overall=figures(compared), categories=categories)))
