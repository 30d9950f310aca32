"""The works that a methods paragraph can cite: how each is cited in the text, and its entry in the list."""

WILSON = "Wilson, 1927"
HOLM = "Holm, 1979"
ANOVA_TYPE = "Brunner et al., 1997"
TWO_WAY_JACKKNIFE = "MacKinnon et al., 2024"
PPI = "Angelopoulos et al., 2023"
MOTR = "Wilcox et al., 2024"

REFERENCES = {
    PPI: "Angelopoulos, A. N., Duchi, J. C., & Zrnic, T. (2023). PPI++: Efficient prediction-powered "
    "inference. arXiv:2311.01453.",
    ANOVA_TYPE: "Brunner, E., Dette, H., & Munk, A. (1997). Box-type approximations in nonparametric "
    "factorial designs. Journal of the American Statistical Association, 92(440), 1494–1502.",
    HOLM: "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of "
    "Statistics, 6(2), 65–70.",
    TWO_WAY_JACKKNIFE: "MacKinnon, J. G., Nielsen, M. Ø., & Webb, M. D. (2024). Jackknife inference with "
    "two-way clustering. arXiv:2406.08880.",
    MOTR: "Wilcox, E. G., Ding, C., Sachan, M., & Jäger, L. A. (2024). Mouse Tracking for Reading (MoTR): A "
    "new naturalistic incremental processing measurement tool. Journal of Memory and Language, 138, 104534.",
    WILSON: "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association, 22(158), 209–212.",
}


def cited_in(text: str) -> list[str]:
    return [entry for citation, entry in REFERENCES.items() if citation in text]
