"""Each person's probability of being in each group."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..errors import AuditError
from ..settings.model import Settings
from .cells import all_shown, shown

_ROUNDING = 0.03  # by which probabilities may miss a sum of 1


def chances_of(columns: Sequence[Floats], settings: Settings) -> dict[str, Floats]:
    """By attribute, a row a group. Where they leave anything, a last row has that as unknown."""
    found, remaining = {}, iter(columns)
    for name, names in settings.probable_group.items():
        own = np.nan_to_num(np.array([next(remaining) for _ in names]), copy=False)
        sums = own.sum(axis=0)
        if not sums.any():
            raise AuditError(f"Columns {all_shown(names)} (--probable-group) are blank or zero.")
        whole = 100 if np.median(sums[sums != 0]) > 2 else 1
        for column, values in zip(names, own, strict=True):
            if len(wrong := values[(values < 0) | (values > whole * (1 + 1e-6))]):
                raise AuditError(
                    f"Column {shown(column)} (--probable-group) has {shown(wrong[0])}, where the "
                    f"others are from 0 to {whole}. Correct it, or name it with --unknown."
                )
        if sums.max() > whole * (1 + _ROUNDING):
            raise AuditError(
                f"Columns {all_shown(names)} (--probable-group) add up to {sums.max():.4g} for "
                f"someone, which is over {whole}. Give groups that do not overlap."
            )
        if whole == 100 and ((sums > 0.9) & (sums < 1.1)).mean() > 0.01:
            raise AuditError(
                f"Columns {all_shown(names)} (--probable-group) add up to 100 in some rows and to "
                "1 in others. Write them all in one way."
            )
        own /= whole
        rest = (1 - sums / whole).clip(0)
        found[name] = np.vstack([own, rest]) if rest.max() > _ROUNDING else own
    return found
