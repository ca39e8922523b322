"""The console: it holds the panes, hands out keys, and joins the form to the session."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.filter import LineFilter

from engine.errors import InputError
from engine.figures import Page, Topic
from engine.model import AnyModel
from sigtui.console import bars, keys, saving, subjects
from sigtui.console.draft import Draft
from sigtui.console.editor import Editor
from sigtui.console.history import History
from sigtui.console.pages import Pages
from sigtui.console.pane import Pane
from sigtui.console.picker import Picker
from sigtui.console.run_tab import RunTab
from sigtui.console.session import Problem, Said, Seen, Session
from sigtui.disk import complaint
from sigtui.experiment.files import preset, preset_names
from sigtui.runs.control import NeedsFreshStart, Resources
from sigtui.runs.folder import RunFolder
from sigtui.runs.result import Result
from sigtui.runs.sources import Source
from sigtui.views import results
from sigtui.views.drawing import as_text

# A little under 80×24, since tmux takes a line for itself.
_LEAST_WIDTH, _LEAST_HEIGHT = 72, 20


class Console(App[None]):
    CSS_PATH = "console.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(
        self, draft: Draft, resources: Resources, filters: Sequence[LineFilter] = ()
    ) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"  # The terminal's own colours, light or dark.
        self._own_filters = filters
        self.session = Session(resources, self.post_message)
        self._drafts = {draft.source.name: draft} if draft.run is None else {}
        self.run_tab, self.pages = RunTab(draft), Pages()
        self.history, self._picker = History(), Picker()
        self._title, self._tabs, self._footer = map(bars.Bar, ("title", "tabs", "footer"))
        self.notice, self._too_small = bars.Notice(), bars.TooSmall()
        self.place = "Run"
        self._question: bars.Question | None = None
        self._starting = False

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._own_filters]

    def compose(self) -> ComposeResult:
        yield from (self._title, self._tabs, self.run_tab, self.pages, self.history, self._picker)
        yield from (self._footer, self.notice, self._too_small)

    def on_mount(self) -> None:
        self.open_draft(self.draft)

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        self._too_small.display = width < _LEAST_WIDTH or height < _LEAST_HEIGHT
        self.run_tab.set_class(width >= 110, "wide")
        self.run_tab.set_class(height >= 44, "tall")
        self.call_later(self.redraw)

    @property
    def draft(self) -> Draft:
        return self.run_tab.form.draft

    @property
    def result(self) -> Result | None:
        return self.run_tab.live.result

    @property
    def pane(self) -> Pane:
        own = {"Run": self.run_tab, "History": self.history, "Choice": self._picker}
        return own.get(self.place, self.pages)

    def redraw(self) -> None:
        """The bars, after anything that may have changed them."""
        result, width = self.result, self.size.width
        status = "starting" if self._starting else result.state if result else "ready"
        name = self.draft.source.name + " (edited)" * self.draft.edited
        bars.show_title(self._title, name, result.id if result else "", status)
        bars.show_tabs(self._tabs, self.place, status)
        if self._question:
            self._footer.set([(self._question.line(width), "")], Text())
        else:
            pane = self.pane
            bars.show_keys(self._footer, keys.for_footer(pane.keys, pane.situations()), width)

    async def on_event(self, event: events.Event) -> None:
        """Keys are handled here, one by one as they come; no widget has the focus."""
        if isinstance(event, events.Key):
            # Over a slow link, Escape and the next key can arrive as one.
            if event.key.startswith("alt+"):
                await self._guarded(partial(self._press, "escape", None))
            await self._guarded(
                partial(self._press, event.key.removeprefix("alt+"), event.character)
            )
        elif isinstance(event, events.Paste):
            await self._guarded(partial(self._paste, event.text.strip()))
        else:
            await super().on_event(event)

    async def on_pressed(self, message: bars.Pressed) -> None:
        await self._guarded(partial(self._act, message.action))

    async def _guarded(self, handle: Callable[[], Awaitable[None]]) -> None:
        self.notice.say("")
        try:
            await handle()
        except (InputError, OSError) as error:
            self._complain(error)
        self.pane.redraw()
        self.redraw()

    async def _press(self, name: str, character: str | None) -> None:
        if question := self._question:
            if question.editor and name not in ("enter", "escape", "ctrl+c"):
                question.editor.press(name, character)
                return
            self._question = None
            if name == ("enter" if question.editor else "y"):
                question.answer(question.editor.text if question.editor else "")
        elif not self.pane.take_key(name, character) and (key := keys.find(self.pane.keys, name)):
            await self._act(key.action)

    async def _paste(self, text: str) -> None:
        if self._question is None:
            self.pane.paste(text)
        elif self._question.editor:
            self._question.editor.insert(text)

    async def _act(self, action: str) -> None:
        own = hasattr(self.pane, f"action_{action.partition('(')[0]}")
        await self.run_action(action, self.pane if own else self)

    def ask(self, text: str, start: str, answer: Callable[[str], object]) -> None:
        self._question = bars.Question(text, answer, Editor(start))
        self.redraw()

    def confirm(self, text: str, go_ahead: Callable[[], object]) -> None:
        self._question = bars.Question(text, lambda _: go_ahead())
        self.redraw()

    def pick(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        current: str,
        take: Callable[[str], object],
    ) -> None:
        self._picker.offer(header, rows, current, take)
        self._switch("Choice")

    def read(self, subject: str, topics: Callable[[], Sequence[Topic]]) -> None:
        self.pages.show(subject, topics, afresh=True)
        self._switch(subject)

    def _switch(self, place: str) -> None:
        self.run_tab.form.leave(quietly=True)
        self.place = place
        for pane in (self.run_tab, self.pages, self.history, self._picker):
            pane.display = pane is self.pane

    def _complain(self, error: Exception) -> None:
        if isinstance(error, OSError):
            self.notice.say(complaint(error), problem=True)
        elif not isinstance(error, InputError):
            raise error
        elif error.parameter in self.draft.experiment.declared and not self._question:
            self.draft.blame(error)
            self._switch("Run")
            self.run_tab.form.go_to(str(error.parameter))
            self.run_tab.redraw()
            if len(str(error)) > 150:  # Too long for the narrow panel.
                self.notice.say(str(error), problem=True)
        else:
            self.notice.say(str(error), problem=True)
        if isinstance(error, NeedsFreshStart):
            self.confirm("Start it afresh?", self.action_run)

    def on_problem(self, message: Problem) -> None:
        self._starting = False
        self._complain(message.error)
        self.redraw()

    def on_said(self, message: Said) -> None:
        self.notice.say(message.text)

    def on_seen(self, message: Seen) -> None:
        before, result = self.result, message.result
        if before is None or result is None or before.id != result.id:
            self._starting = False
            if result and result.state.live and (notes := results.corpus_notes(result)):
                self.notice.say(" ".join(notes))
        self.run_tab.live.show(result)
        if result is None:
            self._show_ready()
        elif result.state.error and not (before and before.state.error):
            self.notice.say(result.state.error, problem=True)
        if self.place in ("Inspect", "Results") and not (
            before and result and before.cells is result.cells
        ):
            self.action_go(self.place)
        self.redraw()

    def _show_ready(self) -> None:
        """Check the form in full, on the session's thread; before a run, show empty plots."""
        draft, experiment = self.draft, self.draft.experiment

        def show(model: AnyModel | None, error: InputError | None) -> None:
            if self.draft is draft and draft.experiment is experiment:
                if error and not draft.errors:
                    draft.blame(error)
                    self.run_tab.redraw()
                if self.result is None:
                    self.run_tab.live.show_ready(experiment, model)

        def check() -> None:
            try:
                self.call_later(show, draft.first_cell(experiment), None)
            except InputError as error:
                self.call_later(show, None, error)

        self.session.do(check)

    def field_changed(self, name: str) -> None:
        self._show_ready()
        if name == "corpus" and not self.draft.errors:
            self.action_corpus()

    def open_draft(self, draft: Draft) -> None:
        self.run_tab.form.load(draft)
        self.session.watch(draft)
        self._switch("Run")
        self.redraw()

    def open_preset(self, name: str) -> None:
        """What was typed over a preset is still there on coming back to it."""
        if name not in self._drafts:
            self._drafts[name] = Draft(Source(name, preset(name)))
        self.open_draft(self._drafts[name])

    def forget(self, deleted: Sequence[RunFolder]) -> None:
        for draft in (self.draft, *self._drafts.values()):
            draft.run = None if draft.run in deleted else draft.run
        self.session.watch(self.draft)

    def action_go(self, tab: str) -> None:
        live = self.run_tab.live
        if tab == "Inspect":
            self.pages.show(tab, partial(subjects.inspection, live.result, live.cell), afresh=False)
        elif tab == "Results":
            topics = partial(subjects.all_results, live.result, live.cell, live.metric)
            self.pages.show(tab, topics, afresh=False)
        elif tab == "History":
            self.history.reload()
        self._switch(tab)

    def action_back(self) -> None:  # type: ignore[override]
        self.action_go("History" if self.place == "Compare" else "Run")

    def action_run(self) -> None:
        self.session.start(self.draft, self.draft.checked())
        self._starting = True
        if self.place not in ("Inspect", "Results"):
            self._switch("Run")

    def action_pause(self) -> None:
        self.session.pause_or_resume()

    def action_stop(self) -> None:
        self.session.stop()

    def action_step(self) -> None:
        if self.place == "Step":
            self.pages.action_leaf(1)
        else:
            self.read("Step", partial(subjects.steps, self.draft, self.draft.checked()))

    def action_corpus(self) -> None:
        self.read("Corpus", partial(subjects.corpus, self.draft.checked()))

    def action_help(self) -> None:
        self.read("Help", partial(subjects.help_topics, self.draft.experiment))

    def action_pick_preset(self) -> None:
        names = sorted(
            preset_names(), key=lambda name: preset(name).model_type.family, reverse=True
        )
        rows = [[name, preset(name).title] for name in names]
        self.pick(("preset", "what it is"), rows, self.draft.source.name, self.open_preset)

    def action_save(self) -> None:
        saving.save_experiment(self, self.draft.checked(), self.draft.source.name)

    def action_export(self) -> None:
        saving.export_run(self, self._require_result())

    def action_copy(self) -> None:
        self.copy_to_clipboard(self._text_in_view())
        self.notice.say(
            "Sent to the terminal's clipboard. tmux needs `set -g set-clipboard on`; "
            "f writes the same text to a file."
        )

    def action_write_text(self) -> None:
        saving.save_text(self, self._text_in_view())

    def _text_in_view(self) -> str:
        if self.pane is self.pages:
            return as_text(self.pages.page)
        result = self._require_result()
        summary = results.summary(result, self.run_tab.live.metric)
        return as_text(Page(results.heading(result), summary))

    def _require_result(self) -> Result:
        if self.result is None:
            raise InputError("There is no run yet. Press r to start one.")
        return self.result
