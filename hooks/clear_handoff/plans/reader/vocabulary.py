"""The words and signs that plans are written in, and what each means. A new language goes here."""

from __future__ import annotations

from enum import Enum, IntEnum, auto
from typing import TypeVar

_Meaning = TypeVar("_Meaning")


class Status(Enum):
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    COMPLETE = "complete"
    # No phase ends up with one of these two.
    UNTICKED = "unticked"  # An empty box says "not finished", which is less than "not started".
    SET_ASIDE = "set_aside"  # Deferred or optional, so it holds nothing up.


class Kind(Enum):
    """What a label calls the thing that it numbers."""

    PHASE = auto()
    STAGE = auto()
    STEP = auto()
    TASK = auto()
    INITIAL = auto()  # "P1" may be a phase or a priority.


class Topic(IntEnum):
    """What a section is about. Of two topics in a heading the lower wins: "Current Phase" is not a list of phases."""

    CURRENT = auto()
    NEXT = auto()
    ERRORS = auto()
    DECISIONS = auto()
    PHASES = auto()
    EXCLUDED = auto()
    GOAL = auto()
    RULES = auto()
    NOTES = auto()
    STATUS = auto()
    STEPS = auto()


# Looking a member up on its class is slow before Python 3.12, and these are needed for every phase.
PENDING, IN_PROGRESS, COMPLETE, UNTICKED = Status.PENDING, Status.IN_PROGRESS, Status.COMPLETE, Status.UNTICKED
PHASE, SET_ASIDE = Kind.PHASE, Status.SET_ASIDE

LOGS = (Topic.DECISIONS, Topic.ERRORS, Topic.NOTES)
FOOTERS = (Topic.CURRENT, Topic.STATUS, Topic.NEXT, Topic.GOAL)


def is_cjk(word: str) -> bool:
    return word > "\u3040"


def _meanings(*groups: tuple[_Meaning, str]) -> dict[str, _Meaning]:
    """Map each word to its group's meaning. An underscore stands for a space."""
    return {word.replace("_", " "): meaning for meaning, words in groups for word in words.split()}


BOXES = _meanings((COMPLETE, "x X ✓ ✔ √ ✅"), (IN_PROGRESS, "/ ~ - > * . …"), (PENDING, "! ?"))
BOXES |= {"": UNTICKED, " ": UNTICKED}
SIGNS = _meanings((COMPLETE, "✅ ✓ ✔ ☑ ☒ ⏭"), (IN_PROGRESS, "🔄 🔁 🚧 ▶ ◐"), (PENDING, "⏳ ⌛ ⏸ ⬜ ☐ □ 🔲 🔜 ❌ ⛔ 🚫"))
LIGHTS = _meanings((COMPLETE, "🟢"), (IN_PROGRESS, "🟡 🔵 🟠"), (PENDING, "⚪ 🔴"))  # In a title these mean priority.
SHORTCODES = _meanings(
    ("✅", "white_check_mark heavy_check_mark ballot_box_with_check"),
    ("🔄", "arrows_counterclockwise construction"),
    ("⏳", "hourglass hourglass_flowing_sand white_large_square x no_entry"),
)

_COMPLETE_WORDS = """
    complete completed done finished closed shipped merged implemented verified passed resolved delivered
    完成 已完成 已经完成 全部完成 完毕 已结束 已实现 已交付 已验证 已通过 完了 완료
    completo completa completado completada terminado terminada finalizado finalizada hecho hecha listo lista
    concluido concluida concluído concluída
    abgeschlossen erledigt fertig مكتمل مكتملة اكتمل اكتملت تم تمت منجز منجزة"""
_DROPPED_WORDS = """
    skipped cancelled canceled dropped abandoned superseded obsolete n/a not_needed not_required won't_do wontfix
    跳过 已跳过 跳過 已跳過 取消 已取消 omitido omitida cancelado cancelada übersprungen abgebrochen ملغاة"""
_DEFERRED_WORDS = "deferred postponed 暂缓 延期 延后 보류 aplazado aplazada verschoben"
_IN_PROGRESS_WORDS = """
    in_progress inprogress wip doing active current ongoing underway running started working in_review
    current_focus partial partially partly mostly almost nearly half_done
    进行中 進行中 正在进行 正在進行 执行中 執行中 处理中 开发中 当前 當前 部分完成 基本完成 진행중 진행_중
    en_progreso en_curso en_proceso parcial parcialmente actual em_andamento em_progresso
    in_bearbeitung in_arbeit läuft laufend begonnen teilweise aktuell
    قيد_التنفيذ قيد_التقدم قيد_العمل جار جاري جارية"""
_PENDING_WORDS = """
    pending todo to_do planned queued upcoming next waiting awaiting tbd incomplete unfinished unstarted
    not_started not_yet not_done not_complete not_completed not_finished
    blocked paused on_hold failed
    未开始 未開始 未完成 尚未开始 尚未完成 待开始 待開始 待办 待辦 待处理 待處理 待完成 待执行 待定 计划中 等待中
    阻塞 已阻塞 受阻 暂停 未着手 대기
    pendiente pendente bloqueado bloqueada sin_empezar sin_iniciar por_hacer incompleto incompleta
    no_iniciado no_iniciada no_completado no_completada
    ausstehend offen geplant blockiert nicht_begonnen nicht_gestartet nicht_abgeschlossen noch_nicht
    معلق معلقة قيد_الانتظار لم_يبدأ لم_تبدأ غير_مكتمل غير_مكتملة"""
NOT_TO_DO = _meanings((COMPLETE, _DROPPED_WORDS), (SET_ASIDE, _DEFERRED_WORDS))
STATUSES = _meanings((COMPLETE, _COMPLETE_WORDS), (IN_PROGRESS, _IN_PROGRESS_WORDS), (PENDING, _PENDING_WORDS))
STATUSES |= NOT_TO_DO
STATUS_NAMES = ("status", "state", "状态", "狀態", "状態", "estado", "الحالة", "상태")
REMARK_OPENERS = ("on", "by", "in", "at", "until", "for", "phase", "complete", "completed", "done", "started")

STATUS_COLUMNS = (*STATUS_NAMES, "progress", "done", "进度", "進度")
INDEX_COLUMNS = ("", "#", "no", "no.", "nr", "nr.", "id", "序号", "编号", "編號")
TOTALS = ("total", "合计", "总计")
NOTHING = {"", "none", "none yet", "none so far", "n a", "tbd", "无", "暂无", "無", "暫無", "ninguno", "keine"}

KINDS = _meanings(
    (Kind.PHASE, "phase fase 阶段 階段 フェーズ 단계 фаза этап المرحلة مرحلة"),
    (Kind.STAGE, "stage milestone sprint wave iteration etapa étape hito etappe meilenstein stufe 里程碑"),
    (Kind.STEP, "step part paso schritt الخطوة 步骤 步驟 步 ステップ"),
    (Kind.TASK, "task tarea aufgabe المهمة 任务 任務 タスク"),
    (Kind.INITIAL, "p m"),
)
NUMERALS = {
    numeral: str(value)
    for numerals in (
        "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx",
        "one two three four five six seven eight nine ten eleven twelve",
        "一 二 三 四 五 六 七 八 九 十 十一 十二 十三 十四 十五 十六 十七 十八 十九 二十",
        "uno dos tres cuatro cinco seis siete ocho nueve diez",
        "eins zwei drei vier fünf sechs sieben acht neun zehn",
        "الأولى الثانية الثالثة الرابعة الخامسة السادسة السابعة الثامنة التاسعة العاشرة",
    )
    for value, numeral in enumerate(numerals.split(), 1)
}

_CURRENT_WORDS = """
    current_phase active_phase current_stage current_step fase_actual aktuelle_phase المرحلة_الحالية
    当前阶段 當前階段 目前階段 目前阶段"""
_NEXT_WORDS = """
    next_step next_steps next_action next_phase próximo_paso siguiente_paso próximos_pasos nächster_schritt
    nächste_schritte الخطوة_التالية 下一步 下一阶段"""
_ERRORS_WORDS = """
    errors error_log issues_encountered problems_encountered errores fehler الأخطاء
    的错误 错误记录 错误日志 的錯誤 錯誤記錄 錯誤紀錄 遇到的问题"""
_PHASES_WORDS = """
    phases stages milestones phase_overview phase_status phase_progress phase_plan phase_list phase_breakdown
    phase_checklist phase_summary phase_details phase_tracker fases etapas hitos phasen meilensteine المراحل
    阶段 階段 里程碑 フェーズ этапы"""
_STEPS_WORDS = """
    steps plan roadmap tasks checklist todo progress overview pasos tareas schritte aufgaben
    步骤 步驟 计划 計畫 任务 任務 进度 進度 タスク"""
_GOAL_WORDS = """
    goal goals objective objectives purpose objetivo objetivos propósito ziel ziele zweck objectif objectifs obiettivo
    obiettivi doel mål цель цели amaç hedef tujuan mục_tiêu الهدف 目标 目標 目的 ゴール 목표 목적"""
_RULES_WORDS = """
    constraints constraint rules guardrails invariants restrictions non_negotiables restricciones reglas restrições
    regras einschränkungen randbedingungen regeln contraintes règles vincoli regole ограничения правила القيود القواعد
    约束 約束 规则 規則 制約 ルール 제약 제약_조건 규칙"""
TOPICS = _meanings(
    (Topic.CURRENT, _CURRENT_WORDS),
    (Topic.NEXT, _NEXT_WORDS),
    (Topic.ERRORS, _ERRORS_WORDS),
    (Topic.DECISIONS, "decisions decision_log decisiones entscheidungen القرارات 决策 決策 决定"),
    (Topic.PHASES, _PHASES_WORDS),
    (Topic.GOAL, _GOAL_WORDS),
    (Topic.RULES, _RULES_WORDS),
    (Topic.EXCLUDED, "non_goals non_goal of_scope do_not must_not 非目标 非目標 不做 禁止"),
    (
        Topic.NOTES,
        "notes questions risks legend dependencies log history notas preguntas hinweise ملاحظات 备注 備註 风险 问题",
    ),
    (Topic.STATUS, "status estado الحالة 状态 狀態"),
    (Topic.STEPS, _STEPS_WORDS),
)
# These count only as the whole heading: "Error handling" is not a log of errors.
WHOLE_TOPICS: dict[str, Topic] = _meanings(
    (Topic.ERRORS, "error 错误 錯誤"),
    (Topic.PHASES, "phase fase"),
    (Topic.NEXT, "next"),
    (Topic.GOAL, "aim aims mission but cel"),
)
