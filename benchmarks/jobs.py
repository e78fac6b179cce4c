"""One timed job, in whichever environment runs it: `python -m benchmarks.jobs JOB ROWS GROUPS`.

GROUPS is a number, or one for each of two attributes, as in 6x2.

A job imports what it needs and prepares its input, then returns the work to time and a function
that turns the work's result into an answer that can be compared.
"""

import json
import sys
import time
import warnings

import numpy as np

from .tables import COLUMNS, crossed

TOLERANCE = 0.02


def _values(result, strategy, metric):
    rows = (r for r in result.record.metrics if (r.strategy, r.metric) == (strategy, metric))
    return {row.group: row.value for row in rows if row.group}


def our_rates(frame):
    from fairness_audit import audit

    return (
        lambda: audit(frame, decision="decision", outcome="outcome", group="group"),
        lambda result: _values(result, "current", "sensitivity"),
    )


def aequitas_rates(frame):
    from aequitas import Audit

    table = frame[["decision", "outcome", "group"]].rename(columns={"decision": "score"})

    def work():
        audit = Audit(table, label_column="outcome", sensitive_attribute_column=["group"])
        audit.audit()
        return audit

    return (
        work,
        lambda audit: audit.metrics.reset_index().set_index("attribute_value").tpr.to_dict(),
    )


def our_audit(frame):
    from fairness_audit import audit

    options = COLUMNS | {"group": _attributes(frame)}
    return lambda: audit(frame, **options), lambda result: _values(result, "single", "sensitivity")


def _attributes(frame):
    return [name for name in ("group", "other") if name in frame]


def fairlearn_rate(frame):
    return fairlearn_rates(frame, ["sensitivity"])


def fairlearn_rates(frame, only=()):
    from fairlearn import metrics as fairlearn
    from sklearn.metrics import accuracy_score, precision_score

    metrics = {
        "prevalence": lambda y, _: y.mean(),
        "positive_rate": fairlearn.selection_rate,
        "accuracy": accuracy_score,
        "sensitivity": fairlearn.true_positive_rate,
        "specificity": fairlearn.true_negative_rate,
        "ppv": precision_score,
        "npv": lambda y, d: precision_score(y, d, pos_label=0),
    }
    flagged = (frame.score > frame.outcome.mean()).astype(int)
    terms = {
        "metrics": {name: metrics[name] for name in only or metrics},
        "sensitive_features": frame[_attributes(frame)],
    }
    return (
        lambda: fairlearn.MetricFrame(y_true=frame.outcome, y_pred=flagged, **terms),
        lambda result: {
            " × ".join(np.atleast_1d(key)): value
            for key, value in result.by_group.sensitivity.items()
        },
    )


def _tolerances(both):
    return dict.fromkeys(["sensitivity", "false_positive_rate"][: 1 + both], TOLERANCE)


def our_search(frame, both=False):
    """From the frame to the rule, which is the work of a peer's `fit`."""
    from fairness_audit.fit import Problem, find_strategy
    from fairness_audit.metrics.rates import rate
    from fairness_audit.pipeline.attributes import tally_of
    from fairness_audit.read import read
    from fairness_audit.settings import make_settings

    settings = make_settings(COLUMNS | {"tolerance": _tolerances(both)})

    def work():
        tally = tally_of(read(frame, settings), settings)
        return tally, find_strategy("best-varying", settings).fit(Problem(tally, settings))

    return work, lambda found: {
        "accuracy": rate("accuracy", found[0].count(found[1].flagged(found[0])))
    }


def our_search_audit(frame, both=False):
    from fairness_audit import audit

    return (
        lambda: audit(frame, **COLUMNS, strategy="best-varying", tolerance=_tolerances(both)),
        lambda result: {"accuracy": result.metrics.query("metric == 'accuracy'").value.iloc[0]},
    )


def error_parity_search(frame, both=False):
    from error_parity import RelaxedThresholdOptimizer

    scores, outcomes = frame.score.to_numpy(), frame.outcome.to_numpy()
    codes = frame.group.factorize()[0]
    constraint = "equalized_odds" if both else "true_positive_rate_parity"

    def work():
        optimiser = RelaxedThresholdOptimizer(
            predictor=np.ravel, constraint=constraint, tolerance=TOLERANCE
        )
        optimiser.fit(scores, outcomes, group=codes)
        return optimiser

    return work, lambda optimiser: {"accuracy": 1 - optimiser.cost()}


def main(job, rows, groups):
    warnings.simplefilter("ignore")
    name, _, both = job.partition("+")
    work, answer = globals()[name](
        crossed(int(rows), *map(int, groups.split("x"))), **({"both": True} if both else {})
    )
    times = []
    while len(times) < 7 and sum(times) < 12:
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    print(json.dumps({"seconds": float(np.median(times)), "answer": answer(result)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
