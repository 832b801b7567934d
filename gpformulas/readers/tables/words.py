"""How people spell headers and empty values."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(1024)
def fold(header: str) -> str:
    """A header without case, accents, spaces or punctuation: "Père_ID" gives "pereid".

    A % stays, because "fat" and "fat %" are two traits.
    """
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKD", header).casefold())


def spellings(words: str) -> tuple[str, ...]:
    """Each word alone and as the name of an id: sire, sire_id, id_sire, sire no and so on."""
    forms = ("{}", "{}id", "id{}", "{}no", "{}nr", "{}number", "{}name", "{}code")
    return tuple(form.format(word) for word in words.split() for form in forms)


# The earlier a spelling, the surer: a table with "id" and "line" is keyed by "id".
ID = (
    *("originalid", "id", "ids", "iid", "gid"),
    *spellings(
        "animal animals anim individual individuals indiv ind progeny tier dier individu "
        "individuo taxa taxon genotype line lines accession variety cultivar clone hybrid "
        "germplasm sample entry candidate candidates focal"
    ),
    "name",
    *("focalanimals", "focalids", "animalids", "eartag", "tiernummer", "ohrmarke"),
)
SIRE = spellings("sire father vater vader pere padre pai far parent1 maleparent male pat")
DAM = spellings("dam mother mutter moeder mere madre mae mor parent2 femaleparent female mat")

# Numbers under these headers describe a record, and are not taken for traits unless asked for.
EFFECTS = spellings(
    "sex gender year birthyear yob generation gen cohort season month herd farm flock hys cg "
    "group batch parity lactation breed population pop trial env environment site loc location "
    "rep replicate replication block treatment"
)
DESCRIPTIONS = (
    *(*SIRE, *DAM, *EFFECTS),
    *spellings("fid family fam cross fold set split plot row range col column"),
)

# Above ranks and row numbers. R and pandas write theirs under no name.
ROW_NUMBERS = ("", "column1", "unnamed0", "x", "index", "row", "rank", "rang", "no", "nr")

# How a measured value may start, and an id does not.
FRACTION = r"(-\d*|0?)[.,]\d"

SUMMARIES = ("total", "totals", "grandtotal", "sum", "summe", "mean", "average", "mittelwert")

# Compared in lower case.
MISSING = (
    "",
    "na",
    "n/a",
    "#n/a",
    "#nv",
    "<na>",
    "nan",
    "null",
    "none",
    ".",
    "-",
    "--",
    "---",
    "?",
)
