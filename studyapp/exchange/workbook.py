"""XLSX workbooks, with each cell as the spreadsheet shows it."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence

import openpyxl
from openpyxl.cell import WriteOnlyCell

from studyapp.errors import StudyError
from studyapp.exchange.source import tidy
from studyapp.exchange.table import Row, trimmed

MAX_UNPACKED_BYTES = 2**30

# A format such as 0.00, 0.0%, 00000 or "$"#,##0.00.
_NUMBER_FORMAT = re.compile(r'"?([$€£¥]?)"?(#,##)?(0+)(?:\.(0+))?(%?)')


def read_sheets(data: bytes, name: str) -> list[tuple[str, list[Row]]]:
    """The name and rows of each sheet that holds anything."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise StudyError(f"{name}: unpacks to over 1 GiB; split the workbook")
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions.
            sheets = _sheets(data)
    except StudyError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise StudyError(f"{name}: not a readable workbook; save it again as .xlsx") from error
    return [(title, rows) for title, rows in sheets if rows]


def _sheets(data: bytes) -> list[tuple[str, list[Row]]]:
    sheets = []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
        sheet.reset_dimensions()  # Writers often misstate them.
        rows = (trimmed(_shown(cell.value, cell.number_format) for cell in row) for row in sheet)
        sheets.append((tidy(sheet.title), [row for row in enumerate(rows, 1) if row[1]]))
    return sheets


def _shown(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format)
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return tidy(str(value).replace("_x000D_", ""))


def _number(value: float, number_format: str) -> str:
    if not (style := _NUMBER_FORMAT.fullmatch(number_format)):
        return f"{value:.15g}"
    currency, thousands, digits, decimals, percent = style.groups("")
    layout = f"{',' if thousands else f'0{len(digits)}'}.{len(decimals)}{percent or 'f'}"
    return f"{currency}{value:{layout}}"


def workbook_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    """One sheet in which every cell is text, whatever it looks like."""
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("cards")
    for row in rows:
        cells = [WriteOnlyCell(sheet, text) for text in row]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()
