"""`translations.py AREA` adds the strings that have no Chinese to AREA.po, and drops its unused ones."""

import ast
import sys
from collections.abc import Iterator
from typing import IO, Any

import polib
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file

from buzz.render.phrases import LOCALES, PO_HEADER, po_files

Key = tuple[str | None, str, str]  # the context, the English, and its plural or ""

KEYWORDS = {"say": None, "Reason": None} | {name: DEFAULT_KEYWORDS[name] for name in ("ngettext", "pgettext")}
RENDER = LOCALES.parent


def used_strings() -> list[Key]:
    """Those in `render/`, and in any other module that imports from it or gives a `Reason`."""
    modules = [path for path in RENDER.parent.rglob("*.py") if RENDER in path.parents or _renders(path.read_bytes())]
    found: list[Key] = []
    for path in sorted([*modules, *RENDER.rglob("*.html")]):
        method = _python_calls if path.suffix == ".py" else "jinja2.ext:babel_extract"
        for _, text, _, context in extract_from_file(method, path, KEYWORDS, options={"silent": "false"}):
            found.append((context, text, "") if isinstance(text, str) else (context, text[0], text[1]))
    return list(dict.fromkeys(found))


def key(entry: polib.POEntry) -> Key:
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def _renders(source: bytes) -> bool:
    return b"from buzz.render" in source or b"Reason(" in source


def _python_calls(file: IO[bytes], keywords: Any, comment_tags: Any, options: Any) -> Iterator[Any]:
    """Babel's own reader misses calls inside f-strings before Python 3.12."""
    for node in ast.walk(ast.parse(file.read())):
        if isinstance(node, ast.Call) and (name := ast.unparse(node.func).rpartition(".")[2]) in keywords:
            texts = tuple(part.value if isinstance(part, ast.Constant) else None for part in node.args)
            if texts and texts[0]:
                yield node.lineno, name, texts, []


def update(area: str) -> None:
    path = LOCALES / "zh" / "LC_MESSAGES" / f"{area}.po"
    used, catalogue = used_strings(), polib.POFile(wrapwidth=0)
    known = {key(entry) for file in po_files("zh") for entry in polib.pofile(str(file))}
    catalogue.metadata = PO_HEADER
    if path.exists():
        catalogue.extend(entry for entry in polib.pofile(str(path)) if key(entry) in used)
    for context, one, many in used:
        if (context, one, many) not in known:
            forms = {0: ""} if many else {}
            catalogue.append(polib.POEntry(msgctxt=context, msgid=one, msgid_plural=many, msgstr_plural=forms))
    catalogue.save(str(path))
    print(f"{path}: {len(catalogue.untranslated_entries())} to translate")


if __name__ == "__main__":
    update(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
