"""A study's results, live."""

from translab.pages.widgets import frame
from translab.pages.widgets.dashboard import dashboard
from translab.pages.widgets.job_list import job_list
from translab.pages.widgets.pickers import pick_study
from translab.pages.widgets.scorer_choice import scorer_choice
from translab.workflows import studies
from translab.workflows.studies import automatic_scores
from translab.workflows.studies.exports import Subject

frame.researcher_page("Results")
study = pick_study()
job_list(studies.corpus_of(study), ["score", *automatic_scores.JOB_TYPES], show_last=False)
scorer_choice(study)
dashboard(Subject.of(study))
frame.rerun_on_change(lambda: studies.refreshed(study), study)
