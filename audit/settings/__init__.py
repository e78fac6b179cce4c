"""One validated model behind the flags, the TOML file and the Python keywords."""

from .model import Settings
from .options import OPTIONS, PATHS
from .sources import make_settings, require_columns

__all__ = ["OPTIONS", "PATHS", "Settings", "make_settings", "require_columns"]
