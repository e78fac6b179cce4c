"""Everything that a written file says, as text."""

import io
import zipfile

import pypdf


def text_of(path):
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return " ".join(book.read(name).decode() for name in book.namelist())
    if path.suffix == ".pdf":
        pdf = pypdf.PdfReader(io.BytesIO(path.read_bytes()))
        attached = [file[0].decode() for file in pdf.attachments.values()]
        return " ".join([*attached, *(page.extract_text() for page in pdf.pages)])
    return path.read_text(encoding="utf-8")
