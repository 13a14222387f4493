"""`translab study`"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from translab.commands.analyze import (
    By,
    Condition,
    Everyone,
    Expert,
    FinishedOnly,
    Groups,
    Systems,
    WithoutSets,
    show_results,
)
from translab.commands.output import (
    Figures,
    Json,
    Report,
    Yes,
    print_json,
    print_screen,
    print_table,
    progress_bar,
    say,
    write_file,
)
from translab.engine import InputError

if TYPE_CHECKING:
    from translab.studies.spec import Spec
    from translab.workflows.studies import Study

app = typer.Typer()

SpecFile = Annotated[Path, typer.Argument(metavar="SPEC.toml")]
Difference = Annotated[
    float, typer.Option(help="Points of accuracy, or of the counting score times 100, or percent of the time.")
]


def _read(path: Path) -> Spec:
    from translab.corpus.files import File
    from translab.corpus.plain_text import Text
    from translab.corpus.reading import Reading
    from translab.studies.study_files import read_spec

    content = Text(File.read(path), reading := Reading(), ["en"]).read()
    for note in reading.encodings:
        say(f"{note} If they are wrong, save the file as UTF-8.", aside=True)
    return read_spec(content)


def _check_ending(file: Path, *endings: str) -> None:
    if file.suffix.lower() not in endings:
        raise InputError(f"The name of the file to write must end in {endings[0]}, and {file.name} does not.")


def _announce(study: Study, as_json: bool) -> None:
    """Print the link, then run the study's model, and score whatever it shows that has no score yet."""
    from translab.workflows import studies

    spec, link = studies.spec_of(study), studies.link(study)
    if as_json:
        print_json({"name": study.name, "link": link, "places": spec.places})
    else:
        say(link)
    if spec.access == "personal":
        say("This study admits only personal links. Make them with `translab study links`.", aside=True)
    _prepare(study)


def _prepare(study: Study) -> None:
    from translab.engine.team import Team
    from translab.workflows import jobs, studies
    from translab.workflows.errors import USER_ERRORS
    from translab.workflows.studies import readiness

    for settings in jobs.needed_by(study):
        try:
            with progress_bar(settings.doing) as progress:
                say(jobs.run_here(studies.corpus_of(study), settings, Team(), progress)["message"], aside=True)
        except USER_ERRORS as error:
            say(
                "Some of the study's texts have no perplexity. " * (settings.job_type == "score") + str(error),
                aside=True,
            )
    if awaited := readiness.awaited(studies.current(study)):
        say(f"The study admits nobody until {awaited}. `translab study prepare` tries again.", aside=True)


class _ListsPresets(TyperCommand):
    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from translab.studies.kinds import all_presets

        with formatter.section("Presets"):
            formatter.write_dl([(name, preset.question) for name, preset in all_presets().items()])


@app.command(cls=_ListsPresets)
def template(
    preset: str,
    corpus: Annotated[str, typer.Option()],
    name: str | None = None,
    language: str = "en",
) -> None:
    """Print a study file to start from."""
    from translab.studies.kinds import all_presets
    from translab.studies.study_files import parse_spec

    presets = all_presets()
    if preset not in presets:
        raise InputError(f"Unknown preset {preset!r}. Use {', '.join(presets)}.")
    own = {"name": name or f"{corpus}-{preset}", "corpus": corpus, "language": language}
    print(parse_spec({**presets[preset].settings, **own}).to_toml())


@app.command()
def check(spec: SpecFile, as_json: Json = False) -> None:
    """Show what a launch would keep and drop, and what gives the human away. It tries the study's model."""
    from translab.engine.team import Team
    from translab.reports.parts import Table
    from translab.workflows import corpora, jobs, studies

    found = studies.check(_read(spec))
    trial, design = jobs.trial_for(found), found.about_design
    tried = trial and jobs.run_here(corpora.get(found.spec.corpus), trial, Team(), lambda done, total: None)
    tables = {part.title: part.rows for part in design.parts if isinstance(part, Table)} if design else {}
    if as_json:
        print_json(
            {
                "entries": found.screening.rows(),
                "needed": found.needed,
                "giveaways": found.giveaways,
                "problem": found.problem,
            }
            | ({"design": {"summary": design.finding, **tables}} if design else {})
            | ({"model": tried} if tried else {})
        )
    else:
        screen = found.screen()
        screen.cautions.append(f"The design needs {found.needed:,}, for {found.spec.places:,} places.")
        print_screen(screen)
        if tried:
            say(tried["message"])
    if found.problem:
        raise InputError(found.problem)


@app.command()
def plan(
    spec: SpecFile,
    difference: Difference = 10,
    power: float = 0.8,
    as_json: Json = False,
) -> None:
    """Simulate how many participants the design needs to detect a difference."""
    from translab.workflows import studies

    found = studies.plan(_read(spec), difference, power)
    if as_json:
        print_json(asdict(found))
    else:
        say(found.advice)
        print_table([{"participants": people, "power": f"{reached:.0%}"} for people, reached in found.curve])


@app.command()
def preregister(
    spec: SpecFile,
    file: Annotated[Path, typer.Argument(metavar="FILE.html")],
    difference: Difference = 10,
    power: float = 0.8,
) -> None:
    """Write down the design, its size and power, the exclusion rules and the tests, before the launch."""
    from translab.workflows.studies.preregistration import preregistration

    _check_ending(file, ".html", ".htm")
    write_file(file, preregistration(_read(spec), difference, power).html())


@app.command()
def create(spec: SpecFile, as_json: Json = False) -> None:
    """Launch the study that a TOML file describes, and print its link."""
    from translab.workflows import studies

    _announce(studies.launch(_read(spec)), as_json)


@app.command()
def prepare(study: str) -> None:
    """Finish what a study waits for: its model's translations, or the scores of its texts."""
    from translab.workflows import studies

    _prepare(studies.get(study))


@app.command("list")
def list_studies(as_json: Json = False) -> None:
    """List the studies with their progress and links."""
    from translab.workflows import studies
    from translab.workflows.studies import results

    print_table(
        [
            {
                "name": study.name,
                "state": studies.shown_state(study),
                **results.progress(study),
                "link": studies.link(study),
            }
            for study in studies.all_studies()
        ],
        as_json,
    )


@app.command()
def show(study: str) -> None:
    """Print a study's settings as TOML."""
    from translab.workflows import studies

    print(studies.spec_of(studies.get(study)).to_toml())


@app.command()
def links(
    study: str,
    count: int,
    expert: Annotated[bool | None, typer.Option("--expert/--non-expert", help="Sets their expertise.")] = None,
    as_json: Json = False,
) -> None:
    """Make personal links. They are printed only once."""
    from translab.workflows import studies

    made = studies.personal_links(studies.get(study), count, expert)
    if as_json:
        print_json(made)
    else:
        say("\n".join(f"{label} {link}" for label, link in made.items()))


def _state_command(name: str, state: str, description: str) -> None:
    @app.command(name, help=description)
    def set_state(study: str) -> None:
        from translab.workflows import studies

        studies.set_state(studies.get(study), state)


_state_command("open", "open", "Admit participants.")
_state_command("pause", "paused", "Admit nobody new; those under way may finish.")
_state_command("close", "closed", "End the study for everyone.")


@app.command()
def add_places(study: str, count: int, as_json: Json = False) -> None:
    """Add places to a study, in whole groups."""
    from translab.workflows import studies

    _announce(studies.add_places(studies.get(study), count), as_json)


@app.command()
def clone(study: str, name: str, as_json: Json = False) -> None:
    """Launch a copy with the same items and no participants."""
    from translab.workflows import studies

    _announce(studies.clone(studies.get(study), name), as_json)


@app.command()
def delete(study: str, yes: Yes = False) -> None:
    """Delete a study and erase its answers."""
    from translab.workflows import studies

    found = studies.get(study)
    if yes or typer.confirm(f"Delete {found.name} and all its answers?", abort=True):
        for obstacle in studies.delete(found):
            say(f"{obstacle} The server, or the next command, then finishes the erasure.", aside=True)


@app.command()
def participants(study: str, as_json: Json = False) -> None:
    """List participants with their progress and flags."""
    from translab.workflows import studies
    from translab.workflows.studies import results

    print_table(results.participant_list(studies.get(study)), as_json)


@app.command()
def exclude(
    study: str,
    reason: Annotated[str, typer.Option()],
    participant: Annotated[list[str] | None, typer.Argument(help="One or more, such as P3 P7.")] = None,
    flagged: Annotated[bool, typer.Option("--flagged", help="Also everyone who has a flag.")] = False,
) -> None:
    """Leave participants' answers out of the results."""
    from translab.workflows import studies
    from translab.workflows.studies import results

    found = studies.get(study)
    people = [*(participant or ()), *(results.flagged(results.participant_list(found)) if flagged else ())]
    nobody = flagged and not people
    say("Nobody is flagged." if nobody else results.exclude(found, list(dict.fromkeys(people)), reason), aside=True)


@app.command()
def include(study: str, participant: Annotated[list[str], typer.Argument(help="One or more.")]) -> None:
    """Undo an exclusion."""
    from translab.workflows import studies
    from translab.workflows.studies import results

    say(results.exclude(studies.get(study), participant, None), aside=True)


@app.command()
def scorer(
    study: str,
    model: Annotated[str | None, typer.Argument(help="The scorer to use from now on.")] = None,
    kind: Annotated[str | None, typer.Option(help="ppl_nmt or ppl_llm, for a model that scored as both.")] = None,
    as_json: Json = False,
) -> None:
    """List the corpus's scorers, or choose the one that the study's results use."""
    from translab.workflows import studies
    from translab.workflows.studies import results, scorers

    if model:
        scorers.choose(studies.get(study), model, kind)
        _prepare(studies.get(study))
    found = studies.get(study)
    shown = results.study_data(found).scorer_ids
    print_table(
        [
            {"kind": own, "model": name, "shown": one.id == shown[own]}
            for own, named in scorers.choices(found.corpus_id).items()
            for name, one in named.items()
        ],
        as_json,
    )


@app.command()
def results(
    study: str,
    as_json: Json = False,
    report: Report = None,
    figures: Figures = None,
    by: By = None,
    group: Groups = None,
    condition: Condition = None,
    expert: Expert = None,
    system: Systems = None,
    without_set: WithoutSets = None,
    finished_only: FinishedOnly = False,
    everyone: Everyone = False,
) -> None:
    """Print the results, or write them as a report."""
    from translab.studies.data import Filter
    from translab.workflows import studies
    from translab.workflows.studies.exports import Subject

    chosen = Filter.of(condition, expert, system, without_set, everyone, finished_only, by, group)
    show_results(Subject.of(studies.get(study)), chosen, as_json, report, figures)


@app.command()
def export(
    study: str,
    file: Annotated[Path, typer.Argument(help="Ends in .csv, .tsv, .xlsx or .jsonl.")],
    by_participant: Annotated[
        bool, typer.Option("--participants", help="One row per participant, not per judgment.")
    ] = False,
    events: Annotated[bool, typer.Option("--events", help="One row per logged event, such as a key.")] = False,
    prolific_ids: Annotated[
        bool, typer.Option("--prolific-ids", help="Add Prolific's ids, which identify people.")
    ] = False,
    counted: Annotated[bool, typer.Option("--counted", help="Only the rows that the results count.")] = False,
    condition: Condition = None,
    expert: Expert = None,
    system: Systems = None,
    without_set: WithoutSets = None,
    finished_only: FinishedOnly = False,
    everyone: Everyone = False,
) -> None:
    """Write the table of judgments: everyone's, or with any filter the rows that `results` counts under it."""
    from translab.studies.data import Filter
    from translab.workflows import studies
    from translab.workflows.studies.exports import Subject

    subject = Subject.of(studies.get(study))
    chosen = subject.checked(Filter.of(condition, expert, system, without_set, everyone, finished_only))
    wanted, ending = chosen if counted or chosen != Filter() else None, file.suffix.lower().lstrip(".")
    if events and (by_participant or prolific_ids):
        raise InputError("--events is a table of its own, so leave out --participants and --prolific-ids.")
    unit: Literal["participant", "judgment"] = "participant" if by_participant else "judgment"
    write_file(
        file, subject.event_table(wanted, ending) if events else subject.table(unit, wanted, ending, prolific_ids)
    )


@app.command()
def package(
    study: str,
    file: Annotated[Path, typer.Argument(metavar="FILE.zip")],
    free_text: Annotated[
        bool, typer.Option("--free-text", help="Add comments and other typed answers, which may identify people.")
    ] = False,
) -> None:
    """Write one ZIP file with which others can check the study: anonymous data, the report and an R script."""
    from translab.workflows import studies
    from translab.workflows.studies import packages

    _check_ending(file, ".zip")
    write_file(file, packages.build(studies.get(study), free_text))


@app.command()
def simulate(study: str) -> None:
    """Run a simulated user on the participants' own translations, to set against their effort."""
    from translab.engine.team import Team
    from translab.workflows import jobs, studies
    from translab.workflows.jobs.settings import SimulateStudySettings

    found = studies.get(study)
    with progress_bar("Simulate") as progress:
        say(jobs.run_here(studies.corpus_of(found), SimulateStudySettings(study=found.id), Team(), progress)["message"])


@app.command("corpus")
def make_corpus(study: str, name: str | None = None) -> None:
    """Make the participants' translations a corpus, labelled by mode, and print its name."""
    from translab.workflows import studies
    from translab.workflows.studies import passing_on

    say(passing_on.make_corpus(studies.get(study), name).name)


@app.command()
def follow_up(study: str, kind: str, as_json: Json = False) -> None:
    """Launch a study of this kind that judges the participants' translations, from their latest corpus."""
    from translab.workflows import studies
    from translab.workflows.studies import passing_on

    found = studies.get(study)
    corpus = next(iter(passing_on.corpora_of(found)), None) or passing_on.make_corpus(found)
    _announce(passing_on.follow_up(found, corpus, kind), as_json)
