"""The publications that a Methods section cites."""

import re
from collections.abc import Iterable, Iterator

from engine.text import Listing, Message, Text, Wording
from engine.text.plain_style import for_print

_FULL_STOP = re.compile(r"。|\.(?= |$)")
_GWET = "Gwet KL. Computing inter-rater reliability and its variance in the presence of high agreement. Br J Math Stat Psychol. 2008;61(1):29–48."
# A sentence cites the source of every method that it names.
_SOURCES = {
    "Wilson": "Wilson EB. Probable inference, the law of succession, and statistical inference. J Am Stat Assoc. 1927;22(158):209–212.",
    "Clopper": "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the case of the binomial. Biometrika. 1934;26(4):404–413.",
    "log method": "Simel DL, Samsa GP, Matchar DB. Likelihood ratios with confidence: sample size estimation for diagnostic test studies. J Clin Epidemiol. 1991;44(8):763–770.",
    "DeLong": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver operating characteristic curves: a nonparametric approach. Biometrics. 1988;44(3):837–845.",
    "Holm": "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat. 1979;6(2):65–70.",
    "Tango": "Tango T. Equivalence test and confidence interval for the difference in proportions for the paired-sample design. Stat Med. 1998;17(8):891–908.",
    "Newcombe": "Newcombe RG. Interval estimation for the difference between independent proportions: comparison of eleven methods. Stat Med. 1998;17(8):873–890.",
    "McNemar": "McNemar Q. Note on the sampling error of the difference between correlated proportions or percentages. Psychometrika. 1947;12(2):153–157.",
    "Armitage": "Armitage P. Tests for linear trends in proportions and frequencies. Biometrics. 1955;11(3):375–386.",
    "Obuchowski’s variance for clustered": "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics. 1997;53(2):567–578.",
    "Obuchowski’s method": "Obuchowski NA. Computing sample size for receiver operating characteristic studies. Invest Radiol. 1994;29(2):238–243.",
    "Mann–Whitney": "Mann HB, Whitney DR. On a test of whether one of two random variables is stochastically larger than the other. Ann Math Stat. 1947;18(1):50–60.",
    "Rao and Scott": "Rao JNK, Scott AJ. A simple method for the analysis of clustered binary data. Biometrics. 1992;48(2):577–585.",
    "Begg and Greenes": "Begg CB, Greenes RA. Assessment of diagnostic tests when disease verification is subject to selection bias. Biometrics. 1983;39(1):207–215.",
    "Olofsson": "Olofsson P, Foody GM, Herold M, Stehman SV, Woodcock CE, Wulder MA. Good practices for estimating area and assessing accuracy of land change. Remote Sens Environ. 2014;148:42–57.",
    "Taylor linearisation": "Korn EL, Graubard BI. Analysis of Health Surveys. New York: Wiley; 1999.",
    "bootstrap": "Efron B, Tibshirani RJ. An Introduction to the Bootstrap. New York: Chapman & Hall; 1993.",
    "net benefit": "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction models. Med Decis Making. 2006;26(6):565–574.",
    "Everitt": "Fleiss JL, Cohen J, Everitt BS. Large sample standard errors of kappa and weighted kappa. Psychol Bull. 1969;72(5):323–327.",
    "Fleiss’ kappa": "Fleiss JL. Measuring nominal scale agreement among many raters. Psychol Bull. 1971;76(5):378–382.",
    "Gwet’s variance": _GWET,
    "Weighted kappa": "Cohen J. Weighted kappa: nominal scale agreement with provision for scaled disagreement or partial credit. Psychol Bull. 1968;70(4):213–220.",
    "Cohen’s": "Cohen J. A coefficient of agreement for nominal scales. Educ Psychol Meas. 1960;20(1):37–46.",
    "AC1": _GWET,
    "PABAK": "Byrt T, Bishop J, Carlin JB. Bias, prevalence and kappa. J Clin Epidemiol. 1993;46(5):423–429.",
    "TRIPOD": "Collins GS, Reitsma JB, Altman DG, Moons KGM. Transparent reporting of a multivariable prediction model for individual prognosis or diagnosis (TRIPOD): the TRIPOD statement. BMJ. 2015;350:g7594.",
    "STARD": "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items for reporting diagnostic accuracy studies. BMJ. 2015;351:h5527.",
}


class Bibliography:
    """Numbers its sources in the order in which they are first cited."""

    def __init__(self, words: Wording) -> None:
        self._words = words
        self._numbers: dict[str, int] = {}

    def cited(self, sentences: Iterable[Message]) -> str:
        return self._words.sentences(map(self._with_numbers, sentences))

    @property
    def entries(self) -> list[str]:
        return [f"{number}. {source}" for source, number in self._numbers.items()]

    def _with_numbers(self, sentence: Message) -> str:
        own_words, text = " ".join(_templates(sentence)), for_print(self._words(sentence))
        by_place: dict[int, list[int]] = {}
        for name in sorted((name for name in _SOURCES if name in own_words), key=own_words.index):
            stop = _FULL_STOP.search(text, max(text.find(name), 0))
            number = self._numbers.setdefault(_SOURCES[name], len(self._numbers) + 1)
            by_place.setdefault(stop.start() if stop else len(text), []).append(number)
        for place, numbers in sorted(by_place.items(), reverse=True):
            text = f"{text[:place]} [{','.join(map(str, sorted(numbers)))}]{text[place:]}"
        return text


def _templates(text: Text) -> Iterator[str]:
    """Leaves out the user's own text, so that a column called "Wilson" cites nobody."""
    parts = list(text.items) if isinstance(text, Listing) else []
    if isinstance(text, Message):
        yield text.template
        parts = [part for name, part in text.values.items() if f"{{{name}}}" in text.template]
    for part in parts:
        yield from _templates(part)
