"""Where other people's data is kept: beside the project, since it is no part of it."""

from core.base.paths import ROOT

SHARED_DATA = ROOT.parent / "shared" / "data"
ADSERP = SHARED_DATA / "adserp"
