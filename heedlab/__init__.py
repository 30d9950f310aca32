"""Heedlab for notebooks and scripts: the work of the `heedlab` command, with pandas tables as results.

    import heedlab

    heedlab.predict("logs.zip")                # each slot's chance of having been noticed
    heedlab.keywords(text, unit="phrase")      # a text's keywords
    heedlab.auction(bidders=5, rho=0.5)        # what each pricing scheme earns
    heedlab.open_study("mine").table("slots")  # a study's tidy tables and results

Whatever the user can put right is raised as `HeedlabError`. What was skipped or assumed on the way is a
`HeedlabWarning`. The names in `__all__` are kept in later releases. `core` and `dashboard` are internal.
"""

from core.auctions.settings import AuctionSettings
from core.base.errors import HeedlabError
from heedlab.auctions import Auction, Bills, auction
from heedlab.estimates import predict
from heedlab.inputs import HeedlabWarning
from heedlab.results import Results
from heedlab.studies import Study, import_study, open_study
from heedlab.texts import keywords

__all__ = [
    "Auction",
    "AuctionSettings",
    "Bills",
    "HeedlabError",
    "HeedlabWarning",
    "Results",
    "Study",
    "auction",
    "import_study",
    "keywords",
    "open_study",
    "predict",
]
