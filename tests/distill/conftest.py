from tests.jev.conftest import jev
from tests.train.conftest import _files_provider

__all__ = ["_files_provider", "jev"]
