"""Reads a task_plan.md as people and models really write it."""

from __future__ import annotations

import re
from functools import cached_property

from . import marks, phases
from .marks import COMPLETE, IN_PROGRESS, PENDING
from .phases import MOST_PHASES, Phase, Section, TooLong

__all__ = ["COMPLETE", "IN_PROGRESS", "PENDING", "Phase", "Plan", "TooLong", "read"]

MOST_LINES = 100_000
RECENT_LINES = 500  # of a section of decisions or errors

_FENCE_OR_COMMENT = re.compile(
    r"\n[ \t]*(?:[-*] )?(```+(?=[^`\n]*\n)|~~~+)[^\n]*(?:\n[^\n]*)*?(?:\n[ \t]*\1[`~]*[ \t]*(?=\n)|\Z)"
    r"|<(?<!`<)!--(?s:.*?)(?:-->|\Z)"
)
_HEADING = re.compile(r"\n {0,3}(#{1,6})(?![#\d!])(.*)")
_WORD = re.compile(r"[^\W\d_]+")

# Earlier topics win: "Current Phase" is not a list of phases. Chinese words match inside a heading's words.
_TOPICS = marks.vocabulary(
    current="current_phase active_phase current_stage current_step fase_actual aktuelle_phase المرحلة_الحالية"
    " 当前阶段 當前階段 目前階段 目前阶段",
    next="next_step next_steps next_action next_phase próximo_paso siguiente_paso próximos_pasos nächster_schritt"
    " nächste_schritte الخطوة_التالية 下一步 下一阶段",
    errors="errors error_log issues_encountered problems_encountered errores fehler الأخطاء"
    " 的错误 错误记录 错误日志 的錯誤 錯誤記錄 錯誤紀錄 遇到的问题",
    decisions="decisions decision_log decisiones entscheidungen القرارات 决策 決策 决定",
    phases="phases stages milestones phase_overview phase_status phase_progress phase_plan phase_list phase_breakdown"
    " phase_checklist phase_summary phase_details phase_tracker fases etapas hitos phasen meilensteine المراحل"
    " 阶段 階段 里程碑",
    goal="goal goals objective objectives objetivo objetivos ziel ziele الهدف 目标 目標",
    notes="notes questions risks legend dependencies log history notas preguntas hinweise ملاحظات 备注 備註 风险 问题",
    status="status estado الحالة 状态 狀態",
    steps="steps plan roadmap tasks checklist todo progress overview pasos tareas schritte aufgaben"
    " 步骤 步驟 计划 計畫 任务 任務 进度 進度",
)
_ORDER = list(dict.fromkeys(_TOPICS.values()))
_CHINESE_TOPICS = [word for word in _TOPICS if word > "\u4e00"]
_EXACT_TOPICS = marks.vocabulary(errors="error 错误 錯誤", phases="phase fase", next="next") | {"non goals": ""}
_NOTHING = {"", "none", "none yet", "none so far", "n a", "tbd", "无", "暂无", "無", "暫無", "ninguno", "keine"}


class Plan:
    """What a plan says. The parts that few hooks need are read on first use."""

    def __init__(self, title: str, sections: list[Section]) -> None:
        self.title = "" if _is_placeholder(title) else title
        self._sections = sections
        self.phases = phases.find(sections)
        if self.phases and not any(phase.known for phase in self.phases):
            self._trust_footers()
        unfinished = [phase for phase in self.phases if phase.status != COMPLETE]
        started = [phase for phase in unfinished if phase.status == IN_PROGRESS]
        self.current: Phase | None = next(iter(started or unfinished), None)
        self.complete = len(self.phases) - len(unfinished)

    @cached_property
    def goal(self) -> str:
        return self._field("goal")

    @cached_property
    def next_step(self) -> str:
        return self._field("next")

    @cached_property
    def decisions(self) -> list[str]:
        return self._records("decisions")

    @cached_property
    def errors(self) -> list[str]:
        return self._records("errors")

    def _trust_footers(self) -> None:
        """Let "Current Phase" or the status footer decide. They are often stale, so this is the last resort."""
        said = (self._field("current") or self._field("status"))[:200]
        words = said.split()
        numbers = (marks.label(" ".join(words[index : index + 3]) + ".") for index in range(len(words)))
        named = next((number for kind, number, _ in numbers if kind), said)
        finished = named == said and marks.status_of(said.lower().replace("phases ", "")) == COMPLETE
        for phase in self.phases:
            phase.status = COMPLETE if finished else IN_PROGRESS if phase.key == named else PENDING

    def _field(self, topic: str) -> str:
        """The text of the topic's section, or else of a line such as "**Goal:** …"."""
        sections = [section for section in self._sections if not section.in_phase]
        for section in sections:
            if section.topic == topic:
                lines = [_split_field(section.heading)[1], *section.body.split("\n")]
                kept = [line.rstrip() for line in lines if line.strip("-*_= \t") and not _is_placeholder(line)]
                if kept:
                    return "\n".join(kept).strip()
        names = "|".join(name for name, meaning in _TOPICS.items() if meaning == topic)
        field = re.compile(rf"(?i)\n(?! )[->*_ ]{{0,9}}(?:{names})[*_ ]*[:：].*")
        values = (_split_field(line)[1] for section in sections for line in field.findall(section.body))
        return next((value for value in values if not _is_placeholder(value)), "")

    def _records(self, topic: str) -> list[str]:
        records = []
        for section in self._sections:
            if section.topic != topic or (section.in_phase and phases.has_progress(section)):
                continue
            lines = section.body.split("\n")[-RECENT_LINES:]
            for line, following in zip(lines, [*lines[1:], ""]):
                if item := phases.ITEM.match("\n" + line):
                    records.append(item[5].replace("**", "").strip())
                elif "|" in line and not phases.is_rule(following):
                    records.append(" — ".join(cell for cell in phases.cells(line) if cell.strip("-—: ")))
                elif records and line[:1] == " " and line.strip():  # A wrapped item.
                    records[-1] = f"{records[-1][:2000]} {line.strip()}"
        return [record for record in records if not _is_placeholder(record)]


def _split_field(line: str) -> tuple[str, str]:
    name, _, value = line.partition("：" if "：" in line.partition(":")[0] else ":")
    return name, value.replace("**", "").strip()


def _is_placeholder(text: str) -> bool:
    text = text.strip("-*_ \t")
    if text[:1] == "[" and text.find("]") == len(text) - 1:
        return True
    return len(text) < 30 and " ".join(_WORD.findall(text.lower())) in _NOTHING


def _topic(heading: str) -> str:
    name = heading[:80].lower().replace("：", ":").replace("（", "(").partition(":")[0].partition("(")[0]
    words = _WORD.findall(name)
    if (phrase := " ".join(words)) in _EXACT_TOPICS or len(words) > 4:
        return _EXACT_TOPICS.get(phrase, "")
    terms = [*words, *map(" ".join, zip(words, words[1:]))]
    if not name.isascii():
        terms += [word for word in _CHINESE_TOPICS if word in name]
    return min((_TOPICS[term] for term in terms if term in _TOPICS), key=_ORDER.index, default="")


def read(text: str) -> Plan:
    """Read decoded text that has "\\n" line ends and no BOM or frontmatter."""
    if text.count("\n") > MOST_LINES:
        raise TooLong(f"{MOST_LINES:,} lines")
    closed, end, rest = marks.plain(text).rpartition("-->")
    rest = rest.replace(" <!--", " ")  # In mid-line and never closed, it is only text.
    text = _FENCE_OR_COMMENT.sub("", f"\n{closed}{end}{rest}\n")
    opening, *parts = _HEADING.split(text, MOST_PHASES + 1)
    if len(parts) > 3 * MOST_PHASES:
        raise TooLong(f"{MOST_PHASES:,} headings")
    sections = [Section(0, "", opening)]
    sections += map(Section, map(len, parts[::3]), [each.strip("# \t") for each in parts[1::3]], parts[2::3])
    title = ""
    top = [section for section in sections if section.level == 1]
    if top and top[0] is sections[1] and not (top[0].kind and any(other.kind for other in top[1:])):
        title, top[0].level = top[0].heading, 0
    parents: list[Section] = []
    for section in sections:
        while parents and parents[-1].level >= section.level:
            parents.pop()
        if section.level:
            section.parent_topic = parents[-1].topic if parents else ""
            is_work = section.kind or "." in section.number or (section.number and section.parent_topic == "phases")
            section.topic = ("" if is_work else _topic(section.name)) or section.parent_topic
            parents.append(section)
        elif section.heading.lower() in _TOPICS:
            section.topic = _topic(section.heading)
            parents.append(section)
    return Plan(title, sections)
