"""Write a card over the one that is there, which may hold its owner's own words."""

from contextlib import suppress
from pathlib import Path

from ...errors import AuditError
from ...files import Plan, write_folder
from .edit import START, figures_of, review_of, withheld_below
from .files import CARD_NAME


def present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise AuditError(f"Cannot read {path}: {error.strerror}. Name a Markdown file.") from None


def spent_by_an_update(name: str, earlier: bytes | None) -> set[str]:
    """The new card holds its owner's words. A figure that it drops may show a withheld group."""
    return set() if earlier is None else {name, *figures_of(earlier)}


def drops_a_decision(earlier: bytes | None, card: bytes | None) -> bool:
    return bool(earlier and card and review_of(earlier) - review_of(card))


def own_card(folder: Path) -> set[str]:
    """The folder's card and its figures, if it has our section."""
    with suppress(AuditError):
        if (card := present(folder / CARD_NAME)) and START.encode() in card:
            return spent_by_an_update(CARD_NAME, card)
    return set()


def write_card(
    path: Path, files: dict[str, bytes], earlier: bytes | None, *, withholding: bool
) -> list[Path]:
    """`withholding`: it was asked for, so no card that may show more is kept beside this one."""
    spent = spent_by_an_update(path.name, earlier)
    card = files[path.name]
    must_keep = spent if drops_a_decision(earlier, card) else set()
    if earlier and must_keep and withholding and withheld_below(earlier) < withheld_below(card):
        raise AuditError(
            f"{path} records another decision, so would be kept, but may show the groups that "
            "--suppress-below withholds. Copy it to a private place, remove the lines of its "
            "decision and reasons, and run this again."
        )
    plan = Plan(outdated=spent, spent=spent, must_keep=must_keep)
    return write_folder(path.parent, files, None, lambda _: plan)[::-1]
