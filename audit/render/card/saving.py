"""Write a card over the one that is there, which may hold its owner's own words."""

from contextlib import suppress
from pathlib import Path

from ...errors import AuditError
from ...files import Plan, write_folder
from .edit import START, figures_of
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


def own_card(folder: Path) -> set[str]:
    """The folder's card and its figures, if it has our section."""
    with suppress(AuditError):
        if (card := present(folder / CARD_NAME)) and START.encode() in card:
            return spent_by_an_update(CARD_NAME, card)
    return set()


def write_card(path: Path, files: dict[str, bytes], earlier: bytes | None) -> list[Path]:
    spent = spent_by_an_update(path.name, earlier)
    return write_folder(path.parent, files, None, lambda _: Plan(outdated=spent, spent=spent))[::-1]
