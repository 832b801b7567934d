"""Genomic prediction: everyone's value, reliability and rank."""

from typing import TYPE_CHECKING, Annotated, Literal

from gpformulas.options import ByName, Gathered, Option
from gpformulas.pipeline.report import Report
from gpformulas.pipeline.study import study
from gpformulas.studies.gblup_options import GblupOptions

if TYPE_CHECKING:
    from gpformulas.studies.predict import reading


@study
def predict(
    job: Annotated[
        "reading.PredictionJob", Gathered(GblupOptions, "gpformulas.studies.predict.reading:read")
    ],
    favourable: Annotated[
        ByName[Literal["high", "low"]] | None,
        Option("Which values rank first, for all or by trait. High unless given"),
    ] = None,
    validate: Annotated[
        bool, Option("Add the cross-validated accuracy, as a workbook does", for_workbooks=True)
    ] = False,
) -> Report:
    """Which individuals are best, and how sure is that?

    Fits crossval's model to all records, and gives everyone in it a value, a reliability and a rank
    for each trait. A .csv output is a run that audit and compare read.
    """
    from gpformulas.studies.predict.computing import rank_everyone

    return rank_everyone(job, favourable or ByName(), validate=validate)
