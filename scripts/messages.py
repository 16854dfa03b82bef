"""Extracts every string that users see, and brings the template and the catalogues into step with them."""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import pofile
from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file

from tagger.messages import Message
from tagger.tagging.vocabulary import shipped_vocabulary
from tagger.translation import DOMAIN, FOLDER, MESSAGE, TAG, catalogue_path, is_usable

ROOT = Path(__file__).parent.parent
TEMPLATE = FOLDER / f"{DOMAIN}.pot"
# Used in CKAN's own sense, so CKAN translates them, into more languages than we could.
CKANS_OWN = {"Not found", "Dataset not found", "Resource not found", "Missing value"}
CKANS_OWN |= {"Not authorized to see this page", "Datasets", "Unnamed resource"}

# A context or None, and a string or its singular and plural.
Key = tuple[str | None, str | tuple[str, ...]]


def extracted() -> Catalog:
    found: dict[Key, set[str]] = {}
    for package in ("tagger", "ckanext"):
        for pattern, extract in (("*.py", _in_python), ("*.html", _in_template)):
            for path in (ROOT / package).rglob(pattern):
                for key in extract(path):
                    found.setdefault(key, set()).add(path.relative_to(ROOT).as_posix())
    vocabulary = shipped_vocabulary()
    labels = [(TAG, concept.label) for concept in vocabulary.tags.values()]
    definitions = [(None, concept.definition) for concept in (*vocabulary.tags.values(), *vocabulary.topics.values())]
    for key in labels + definitions:
        found.setdefault(key, set()).add("graphs/vocabulary.toml")
    template = Catalog(project=DOMAIN, fuzzy=False)
    for (context, text), paths in sorted(found.items(), key=lambda each: (min(each[1]), str(each[0]))):
        if context or text not in CKANS_OWN:
            template.add(text, context=context, locations=[(path, None) for path in sorted(paths)])
    return template


def _in_python(path: Path) -> Iterator[Key]:
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            match name, [each.value if isinstance(each, ast.Constant) else None for each in node.args]:
                case (Message.__name__, [str(text)]) | ("FileError", [_, str(text), *_]) if text:
                    yield MESSAGE, text
                case "_" | "gettext", [str(text)]:
                    yield None, text
                case "pgettext", [str(context), str(text)]:
                    yield context, text
                case "ngettext" | "ungettext", [str(one), str(many), _]:
                    yield None, (one, many)
                case "npgettext", [str(context), str(one), str(many), _]:
                    yield context, (one, many)


def _in_template(path: Path) -> Iterator[Key]:
    for _, text, _, context in extract_from_file("ckan.lib.extract:extract_ckan", path, DEFAULT_KEYWORDS):
        yield context, text


def catalogues() -> dict[str, Catalog]:
    found = {}
    for folder in sorted(filter(Path.is_dir, FOLDER.iterdir())):
        with catalogue_path(folder.name).open("rb") as file:
            found[folder.name] = pofile.read_po(file, abort_invalid=True)
    return found


def write(path: Path, catalogue: Catalog) -> None:
    for entry in catalogue:
        # Babel takes the "%} o" of "{share:.0%} of" for a placeholder of the % operator.
        entry.flags.discard("python-format")
    # Only the template says where a string is used, so that moving code does not change every catalogue.
    is_template = path == TEMPLATE
    with path.open("wb") as file:
        pofile.write_po(
            file, catalogue, width=0, no_location=not is_template, omit_header=is_template, ignore_obsolete=True
        )


def main() -> None:
    template = extracted()
    write(TEMPLATE, template)
    for name, catalogue in catalogues().items():
        catalogue.update(template, update_creation_date=False)
        write(catalogue_path(name), catalogue)
        if missing := sum(1 for entry in catalogue if entry.id and not is_usable(entry)):
            print(f"{catalogue_path(name).relative_to(ROOT)}: {missing} to translate")


if __name__ == "__main__":
    main()
