# Made from the settings. To renew it, run: python -m tests.api.renew_stub
from typing import Literal

from .result import Result
from .types import Audit, Column, Columns, FilePath, Functions, Pairs, Standards, Text, Texts

def audit(
    data: object = None,
    *,
    config: FilePath | None = None,
    score: Columns | None = None,
    outcome: Column | None = None,
    group: Columns | None = None,
    cutoff: Pairs | None = None,
    decision: Columns | None = None,
    flag_means: Literal["benefit", "harm"] | None = None,
    out: FilePath | None = None,
    task: Literal["multiclass", "regression"] | None = None,
    tiers: Texts | None = None,
    positive: Texts | None = None,
    flagged: Texts | None = None,
    lower_is_positive: bool | None = None,
    id: Column | None = None,
    aggregate: Text | None = None,
    count: Column | None = None,
    selected: Column | None = None,
    stage: Columns | None = None,
    probable_group: Pairs | None = None,
    weight: Column | None = None,
    unknown: Pairs | None = None,
    bins: Pairs | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    join: object | None = None,
    on: str | None = None,
    recode: Pairs | None = None,
    only: Pairs | None = None,
    drop: Pairs | None = None,
    ethnicity: Column | None = None,
    strategy: Functions | None = None,
    vary_by: Texts | None = None,
    shrinkage: float | str | None = None,
    prevalence: Pairs | None = None,
    calibrate: bool | None = None,
    capacity: Text | None = None,
    cost_fp: float | str | None = None,
    cost_fn: float | str | None = None,
    no_worse_off: bool | None = None,
    margin: float | str | None = None,
    fit_on: object | None = None,
    rules: Audit | None = None,
    confidence: float | str | None = None,
    min_group_size: int | None = None,
    seed: int | None = None,
    metric: Functions | None = None,
    primary: str | None = None,
    reference: Pairs | None = None,
    within: Columns | None = None,
    control: Columns | None = None,
    explore: Columns | None = None,
    tolerance: Pairs | None = None,
    standard: Standards | None = None,
    exclude_under_2_percent: Text | None = None,
    exclude_category: Texts | None = None,
    gate: str | None = None,
    date_column: Column | None = None,
    every: Literal["month", "quarter", "year"] | None = None,
    date_order: Literal["day-first", "month-first"] | None = None,
    previous: Audit | None = None,
    decision_name: Text | None = None,
    outcome_name: Text | None = None,
    label: Pairs | None = None,
    system: Text | None = None,
    system_version: Text | None = None,
    purpose: Text | None = None,
    period: Text | None = None,
    data_source: Text | None = None,
    distribution_date: Text | None = None,
    auditor: Text | None = None,
    review_decision: Text | None = None,
    review_reasons: Text | None = None,
    date: Text | None = None,
    format: Texts | None = None,
    force: bool | None = None,
    paper: Literal["a4", "letter"] | None = None,
    pdf_standard: Literal["pdf/a", "pdf/ua"] | None = None,
    templates: FilePath | None = None,
    logo: FilePath | None = None,
    suppress_below: int | None = None,
) -> Result:
    """Audit a model's scores or decisions. Nothing is written until `Result.save`.

    A column is given by its name in `data`, or as an array or a Series. Several groups go in a
    list of names, a dict of arrays or a DataFrame, and several models in a list or a dict.
    NAME=VALUE pairs can be a dict. `metric` and `strategy` also take functions, or a dict that
    names them, and `standard` takes a `Standard`.

    Parameters
    ----------
    data : path or frame, optional
        A file, folder or glob; a pandas, Polars or Spark frame; an Arrow table; a DuckDB relation;
        or a dict of columns. It is not needed where every column is an array.
    config : path, optional
        A TOML file of these keywords. Those given here override it.
    score : Columns, optional
        the model's score, then any challenger's
    outcome : Column, optional
        what really happened, where it is known
    group : Columns, optional
        a demographic attribute
    cutoff : Pairs, optional
        the cut-off in use: 0.5 (at or above), ">0.5", "<620"
    decision : Columns, optional
        the decisions made, in place of a cut-off; or a challenger's
    flag_means : Literal["benefit", "harm"], optional
        whether being flagged is good for the person
    out : FilePath, optional
        where to write (default: reports/<data's name>)
    task : Literal["multiclass", "regression"], optional
        classes in --decision, or amounts in --score
    tiers : Texts, optional
        the ranked values of --decision, the best first
    positive : Texts, optional
        an outcome value that counts as positive, or a bound: ">=1000"
    flagged : Texts, optional
        a decision value that counts as flagged, or as a pass
    lower_is_positive : bool, default False
        a lower score points to the outcome
    id : Column, optional
        the person, where several rows can be one person's
    aggregate : Text, default 'mean'
        a person's rows: mean, max, min, median, first, last, or none to keep each
    count : Column, optional
        how many people a row stands for
    selected : Column, optional
        how many of those were selected
    stage : Columns, optional
        a step that people pass or fail, in their order
    probable_group : Pairs, optional
        each group's probability, as from BISG: race=pr_white,pr_black
    weight : Column, optional
        survey weights
    unknown : Pairs, optional
        a further value that means not known: age=999
    bins : Pairs, optional
        cut a number into bands: age=25,40,65; or take codes as labels: zip=each
    sheet : str, optional
        the sheet of a workbook
    encoding : str, default 'utf-8'
        the encoding of a text file
    decimal : Literal["point", "comma"], optional
        the decimal mark, where 1,234 could be read both ways
    join : object, optional
        a table with further columns, such as demographics
    on : str, optional
        the key of both tables, or of each: applicant=id
    recode : Pairs, optional
        name a code, or merge values: race:5=White
    only : Pairs, optional
        keep only rows with this value
    drop : Pairs, optional
        leave out rows with this value
    ethnicity : Column, optional
        Hispanic or Latino here stands in place of race, as in EEO-1
    strategy : Functions, optional
        best-single, best-varying, current, group-quantile, median, quantile, single, top, varying
        (default: single, varying, quantile)
    vary_by : Texts, optional
        a group column that thresholds vary by (default: the first)
    shrinkage : float | str, default 0.2
        how far group thresholds move to the overall one
    prevalence : Pairs, optional
        a known prevalence, in place of the observed one
    calibrate : bool, default False
        calibrate the scores although they lie in 0..1
    capacity : Text, optional
        the places that strategy top may fill
    cost_fp : float | str, default 1.0
        the cost of a false positive
    cost_fn : float | str, default 1.0
        the cost of a false negative
    no_worse_off : bool, default False
        a search may leave no group worse off than the current rule does
    margin : float | str, default 0.01
        what another cut-off, or a challenger, may give up
    fit_on : object, optional
        fit thresholds on this table, and judge them on DATA
    rules : Audit, optional
        audit under the frozen rules of this record
    confidence : float | str, default 0.95
        the level of intervals
    min_group_size : int, default 30
        groups with fewer people are small
    seed : int, default 0
        the seed of folds and simulations
    metric : Functions, optional
        a further metric: f1, mcc, or scikit-learn's, such as jaccard_score
    primary : str, optional
        the metric that matters most: a gap in it leads the report
    reference : Pairs, optional
        the group that ratios are taken against
    within : Columns, optional
        also audit each value on its own, as of a job
    control : Columns, optional
        a legitimate factor: also give gaps after it
    explore : Columns, optional
        search this and the groups for the people whom the rule serves worst
    tolerance : Pairs, optional
        the widest spread or lowest ratio: accuracy=0.05, impact_ratio=0.9
    standard : Standards, optional
        eu-ai-act, fair-lending, nyc-ll144, section-1557, uniform-guidelines
    exclude_under_2_percent : Text, optional
        nyc-ll144: leave categories under 2% out of the ratios, for this reason
    exclude_category : Texts, optional
        nyc-ll144: one of those to leave out (default: all of them)
    gate : str, optional
        exit with 1 if a check of this strategy or challenger fails, 3 if undecided
    date_column : Column, optional
        the date of each row
    every : Literal["month", "quarter", "year"], optional
        also audit each period, under one set of rules
    date_order : Literal["day-first", "month-first"], optional
        how to read a date such as 01/02/2026
    previous : Audit, optional
        an earlier audit to compare this one with
    decision_name : Text, optional
        the decision, as in "37% were …": hired (default: from the data)
    outcome_name : Text, optional
        the outcome, as in "people who …": "repaid the loan"
    label : Pairs, optional
        what the report calls a column: race_cd=race
    system : Text, optional
        the system's name
    system_version : Text, optional
        its version
    purpose : Text, optional
        what it is used for
    period : Text, optional
        the period that the data covers: 2026 Q1
    data_source : Text, optional
        where the data comes from, and why it was used
    distribution_date : Text, optional
        when the system came into use
    auditor : Text, optional
        who made the audit
    review_decision : Text, optional
        what the reviewer decided
    review_reasons : Text, optional
        and why
    date : Text, optional
        the audit's date (default: today)
    format : Texts, optional
        html, pdf, json, xlsx, csv, card (default: html, pdf, json)
    force : bool, default False
        replace an audit that was made from different data
    paper : Literal["a4", "letter"], optional
        the PDF's page size (default: a4, or letter under a US standard)
    pdf_standard : Literal["pdf/a", "pdf/ua"], default 'pdf/a'
        tagged PDF/A-3 for archives, or PDF/UA for accessibility
    templates : FilePath, optional
        files here replace the built-in templates
    logo : FilePath, optional
        a PNG, JPEG or SVG for page one
    suppress_below : int, optional
        withhold figures of groups under N people (default: only a card's, 11)

    Returns
    -------
    Result

    Raises
    ------
    AuditError
        If the audit cannot run. The message names the cause and the fix.

    Examples
    --------
    >>> from fairness_audit import audit
    >>> result = audit(
    ...     score=[0.2, 0.4, 0.6, 0.8] * 50,
    ...     outcome=[0, 1, 0, 1] * 50,
    ...     group={"sex": ["F"] * 100 + ["M"] * 100},
    ...     cutoff=0.5,
    ... )
    >>> result.metric_frame("current", "sex").by_group["accuracy"].to_dict()
    {'F': 0.5, 'M': 0.5}
    """
