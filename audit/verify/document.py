"""Check a PDF against the record that it carries."""

import warnings
from pathlib import Path

from ..errors import AuditError
from ..record import Record
from ..render.documents import Documents
from ..render.pages import Layout
from ..render.pdf import NoPango
from ..verdicts.standard import paper_of
from ..words import counted
from .earlier_pages import check_earlier_pages
from .outcome import Outcome
from .pages import compare_pages
from .pdf import Pdf, read_pdf

_PAPER = {595: "a4", 612: "letter"}  # by width, in points


def check_document(
    path: Path, record: Record, templates: Path | None, outcome: Outcome, *, same_versions: bool
) -> None:
    try:
        pdf = read_pdf(path.read_bytes())
    except Exception:  # a damaged PDF fails in many ways, and all mean the same here
        outcome.differences.append("the PDF is damaged, and its pages cannot be read")
        return
    pages = _against_a_new_copy(pdf, record, templates, outcome, same_versions)
    # An earlier version's record may have been rendered by this one, so that was tried first.
    if outcome.earlier and (pages is None or pages.differences):
        pages = check_earlier_pages(pdf, record, own_look=bool(templates))
    elif pages is None:
        pages = Outcome(differences=["the attached record is damaged, and cannot be rendered"])
    elif pages.differences and record.settings.templates and not templates:
        raise AuditError(
            f'This report was made with the templates in "{record.settings.templates}". Say '
            "where they are with --templates."
        )
    outcome.differences[:0] = pages.differences
    outcome.checked += pages.checked
    outcome.unchecked += pages.unchecked
    outcome.notes += pages.notes
    outcome.unchecked.append("the PDF's links, bookmarks, tags and any other attachment")
    if pdf.signatures:
        signatures = counted(pdf.signatures, "signature", "signatures")
        outcome.notes.append(f"The PDF was signed afterwards: it has {signatures}.")
        outcome.unchecked.append("who signed, and whether a signature is valid: use a PDF reader")


def _against_a_new_copy(
    pdf: Pdf, record: Record, templates: Path | None, outcome: Outcome, same_versions: bool
) -> Outcome | None:
    """None where no copy can be made."""
    # `render` can set the paper and the standard anew, so the PDF knows them best.
    paper = _PAPER.get(round(pdf.pages[0].frame[2])) if pdf.pages else None
    layout = Layout(
        paper=paper or paper_of(record.settings),
        pdf_standard="pdf/ua" if pdf.is_pdf_ua else "pdf/a",
        templates=templates,
    )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # its advice is for those who render
            files = Documents(record, layout).files(["pdf"])
            content = next(content for name, content in files if name == "report.pdf")
    except NoPango:
        if outcome.earlier:
            return None
        raise AuditError(
            "Checking a PDF's pages needs the Pango library, as writing one does. Install it, or "
            "verify audit.json, which checks the record alone."
        ) from None
    except AuditError:
        if outcome.earlier:
            return None
        raise
    except Exception:  # as an edited record does, whose parts do not fit together
        if outcome.earlier or outcome.differences:
            return None
        raise
    copy = read_pdf(content)
    same_versions &= pdf.weasyprint in (None, copy.weasyprint)
    pages = compare_pages(pdf, copy, same_versions=same_versions)
    if pages.differences:
        pages.notes.append(
            "Pages also differ if they were rendered with other --templates, other fonts, or "
            "other versions of WeasyPrint, Pango or Matplotlib. To see the differences, write a "
            "copy with `fairness-audit render` and --out."
        )
    return pages
