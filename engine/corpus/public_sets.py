"""Public test sets, which sacreBLEU downloads and keeps in its own folder."""

import tarfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from . import wmt
from .aligned import read_aligned
from .files import File
from .sheets import Role, Sheet


def fetch(names: Sequence[str], source_lang: str, target_lang: str, original_only: bool) -> Sheet:
    """All the sets in one sheet, each as a part."""
    from sacrebleu.dataset import DATASETS

    pair = "-".join(tag.split("-")[0] for tag in (source_lang, target_lang))
    offered = [name for name, dataset in DATASETS.items() if pair in dataset.langpairs]
    if unknown := [name for name in names if name not in offered]:
        raise InputError(f"sacreBLEU has no {unknown[0]} for {pair}. It has: {', '.join(offered) or 'nothing'}.")
    rows: list[dict[str, str | None]] = []
    roles: dict[str, Role] = {}
    for name in dict.fromkeys(names):
        try:
            sheet = _read(DATASETS[name], pair, (source_lang, target_lang))
        except (OSError, SystemExit, tarfile.TarError, zipfile.BadZipFile) as error:  # it exits on a wrong checksum
            raise InputError(f"sacreBLEU could not download {name}. Check the connection. ({error})") from error
        sheet.name = name
        sheet = sheet.originals(source_lang) if original_only else sheet
        for cells in zip(*sheet.columns.values(), strict=True):
            row = dict(zip(sheet.columns, cells, strict=True))
            if not row.get("part"):  # a test suite, which has no reference
                rows.append(row | {"part": name})
        roles |= sheet.roles
    return Sheet.of_rows(", ".join(names), rows, roles | {"part": "part"})


def _read(dataset: Any, pair: str, languages: tuple[str, str]) -> Sheet:
    """WMT's raw files are read here: sacreBLEU's text files shift a system that skipped a document."""
    dataset.maybe_download()
    if type(dataset).__name__ == "WMTXMLDataset":
        return wmt.read_xml(File.read(Path(dataset._get_langpair_path(pair))), *languages)
    if type(dataset).__name__ == "FakeSGMLDataset":
        paths = [Path(dataset._rawdir, path) for path in dataset.langpairs[pair]]
    else:
        paths = [Path(dataset.get_source_file(pair)), *map(Path, dataset.get_reference_files(pair))]
    source, *references = map(File.read, paths)
    sheet = read_aligned(source, [], None, languages)
    for number, reference in enumerate(references, 1):
        both = read_aligned(source, [(reference, "human")], None, languages)
        sheet.add("ref" if len(references) == 1 else f"ref{number}", "human", list(both.columns.values())[-1])
    return sheet
