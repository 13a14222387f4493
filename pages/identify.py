"""The participant's survey: Which translation is human?"""

from pages.widgets.survey_page import show_survey

show_survey()
