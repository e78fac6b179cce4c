"""The figures of the scores."""

from ...errors import AuditError
from ...fit import Problem
from ...study.study import Study
from .histogram import histogram
from .quality import quality_rows
from .rows import Quality, Rows

IN_BACKGROUND = True  # NumPy's passes over every score leave Python free for the other analyses
_BACKWARDS_AUC = 0.45


def measure(study: Study) -> Rows:
    if not study.tally.has_scores:
        return Rows()
    quality = list(quality_rows(study))
    if study.brief:
        return Rows(quality=quality)
    _refuse_backwards_scores(quality[0], study.problem)
    return Rows(
        quality=quality, off_the_curves=study.drawn is not study.tally, histogram=histogram(study)
    )


def _refuse_backwards_scores(overall: Quality, problem: Problem) -> None:
    """Stop only where the score clearly runs against the outcome: noise is no cause."""
    if overall.auc is None or overall.auc >= _BACKWARDS_AUC or (overall.auc_high or 1) >= 0.5:
        return
    settings = problem.settings
    if settings.direction > 0:
        side, fix = "low", 'give --lower-is-positive, or a cut-off such as "<620"'
    else:
        side, fix = "high", 'drop --lower-is-positive, and use ">" in a cut-off'
    raise AuditError(
        f'Column "{settings.score}" runs against column "{settings.outcome}": its AUC is '
        f"{overall.auc:.2f}, where chance gives 0.50. Either a {side} score points to the "
        f"outcome ({fix}), or the other outcome value is the positive one (name it with "
        "--positive)."
    )
