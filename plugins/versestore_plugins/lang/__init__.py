"""The built-in languages: every folder here, and stubs for some that have none."""

from importlib import import_module
from pkgutil import iter_modules

from versestore.plugin import Language, hookimpl
from versestore_plugins.lang.stubs import STUBS


@hookimpl
def versestore_languages() -> list[Language]:
    full = [import_module(f"{__name__}.{found.name}").LANGUAGE for found in iter_modules(__path__) if found.ispkg]
    return full + [stub for stub in STUBS if all(stub.name != language.name for language in full)]
