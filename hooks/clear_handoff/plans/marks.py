"""The words and marks that number a phase and give its status."""

from __future__ import annotations

import re
from functools import lru_cache

PENDING = "pending"
IN_PROGRESS = "in_progress"
COMPLETE = "complete"
UNTICKED = "unticked"  # An empty box says "not finished", which is less than "not started".


def vocabulary(**groups: str) -> dict[str, str]:
    """Map each word to the name of its group. An underscore joins the words of a phrase."""
    return {word.replace("_", " "): name for name, words in groups.items() for word in words.split()}


BOXES = vocabulary(complete="x X ✓ ✔ √ ✅", in_progress="/ ~ - > * . …", pending="! ?", unticked="_") | {"": UNTICKED}
_SIGNS = vocabulary(complete="✅ ✓ ✔ ☑ ☒ ⏭", in_progress="🔄 🔁 🚧 ▶ ◐", pending="⏳ ⌛ ⏸ ⬜ ☐ □ 🔲 🔜 ❌ ⛔ 🚫")
_SHORTCODES = vocabulary(
    **{
        "✅": "white_check_mark heavy_check_mark ballot_box_with_check",
        "🔄": "arrows_counterclockwise construction",
        "⏳": "hourglass hourglass_flowing_sand white_large_square x no_entry",
    }
)
_LIGHTS = vocabulary(complete="🟢", in_progress="🟡 🔵 🟠", pending="⚪ 🔴")  # In a title these mean priority.
_STATUSES = vocabulary(
    complete="""complete completed done finished closed shipped merged implemented verified passed resolved delivered
        skipped cancelled canceled dropped abandoned superseded obsolete n/a not_needed not_required won't_do wontfix
        完成 已完成 已经完成 全部完成 完毕 已结束 已实现 已交付 已验证 已通过 跳过 已跳过 跳過 已跳過 取消 已取消
        完了 완료
        completo completa completado completada terminado terminada finalizado finalizada hecho hecha listo lista
        concluido concluida concluído concluída omitido omitida cancelado cancelada
        abgeschlossen erledigt fertig übersprungen abgebrochen مكتمل مكتملة اكتمل اكتملت تم تمت منجز منجزة ملغاة""",
    in_progress="""in_progress inprogress wip doing active current ongoing underway running started working in_review
        current_focus partial partially partly mostly almost nearly half_done
        进行中 進行中 正在进行 正在進行 执行中 執行中 处理中 开发中 当前 當前 部分完成 基本完成 진행중 진행_중
        en_progreso en_curso en_proceso parcial parcialmente actual em_andamento em_progresso
        in_bearbeitung in_arbeit läuft laufend begonnen teilweise aktuell
        قيد_التنفيذ قيد_التقدم قيد_العمل جار جاري جارية""",
    pending="""pending todo to_do planned queued upcoming next waiting awaiting tbd incomplete unfinished unstarted
        not_started not_yet not_done not_complete not_completed not_finished
        blocked deferred postponed paused on_hold failed
        未开始 未開始 未完成 尚未开始 尚未完成 待开始 待開始 待办 待辦 待处理 待處理 待完成 待执行 待定 计划中 等待中
        阻塞 已阻塞 受阻 暂停 暂缓 延期 대기
        pendiente pendente bloqueado bloqueada aplazado aplazada sin_empezar sin_iniciar por_hacer incompleto incompleta
        no_iniciado no_iniciada no_completado no_completada
        ausstehend offen geplant blockiert verschoben nicht_begonnen nicht_gestartet nicht_abgeschlossen noch_nicht
        معلق معلقة قيد_الانتظار لم_يبدأ لم_تبدأ غير_مكتمل غير_مكتملة""",
)
STATUS_NAMES = ("status", "state", "状态", "狀態", "estado", "الحالة", "상태")
_REMARK_OPENERS = {"on", "by", "in", "at", "until", "for", "phase", "complete", "completed", "done", "started"}

LABELS = vocabulary(
    phase="phase fase 阶段 階段 المرحلة مرحلة",
    stage="stage milestone sprint wave iteration etapa hito etappe meilenstein stufe 里程碑",
    step="step part paso schritt الخطوة 步骤 步驟 步",
    task="task tarea aufgabe المهمة 任务 任務",
    initial="p m",
)
_NUMERALS = {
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

_LABEL = re.compile(
    r"\W*(?:(\d+(?:\.\d+)*)\W+)?(?:第 *(\w{1,3}?) *(阶段|階段|步)"
    r"|(阶段|階段|步骤|步驟|[^\W\d]+(?![^\W\d]))[\s#_-]*([a-z]?\d+(?:[.-]\d+)*(?:[a-z]\b)?|[^\W\d]+))?"
)
_WORD = re.compile(r"[\w/'%]+")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_SHORTCODE = re.compile(r":(?<!\w:)([a-z_]+):(?!\w)")
_BOLD_OPENING = re.compile(r"(\[ \] +)?\*\*([\w -]{2,16})\*\* +(?=\w)")
_SIGNED = re.compile(rf"\A[\[~`]|\]\Z|[{''.join(_SIGNS)}]")
_SET_APART = re.compile(r"\A\*|[)）】]\Z| - |[—←]")
_STATUS_WORDS = {phrase.partition(" ")[0] for phrase in (*_STATUSES, *STATUS_NAMES)}
_BRACKETED = re.compile(r"[(\[（【](.{0,60}?)[)\]）】](?!\()")
_BREAK = re.compile(r" --? | _|[^\w\s./'&+-]")
_PREFIX = re.compile(r"([\w ]{2,12})(?::|：| - | — ) *(?=\S)")
SEPARATORS = ":：—–-.、|→←"


def plain(text: str) -> str:
    """With ordinary spaces, no colours pasted from a terminal, and signs for shortcodes such as ":x:"."""
    text = _COLOUR.sub("", text).replace("\xa0", " ").replace("\u3000", " ")
    return _SHORTCODE.sub(lambda found: _SHORTCODES.get(found[1].replace("_", " "), found[0]), text)


def label(text: str) -> tuple[str, str, int]:
    """Kind, number and length of an opening such as "Phase II", "第二阶段" or "2."; a bare number has no kind."""
    match = _LABEL.match(text[:60].lower())
    assert match  # Every part of the pattern is optional.
    ordinal, chinese_number, chinese_word, word, number = match.groups()
    kind = LABELS.get(word or chinese_word)
    number = number or chinese_number
    if kind and (number[-1].isdecimal() or (kind != "initial" and _is_numeral(number))):
        return kind, str(int(number)) if number.isdecimal() else _NUMERALS.get(number, number), match.end()
    if ordinal and len(ordinal.partition(".")[0]) < 4:  # Not a year.
        return "", ordinal.lstrip("0") or "0", match.end(1)
    return "", "", 0


def _is_numeral(word: str) -> bool:
    return word in _NUMERALS or word[0] in "0123456789零二三" or (len(word) == 1 and word.isascii())


@lru_cache(maxsize=256)
def status_of(value: str) -> str | None:
    """The status in a status line or cell. Its first words decide, then its sign."""
    value = value[:200].rpartition("~~")[2].strip("*_` \t") or value[:200]
    for separator in (" → ", " -> ", " / ", " | "):
        first, found, last = value.partition(separator)
        if found and status_of(first) and status_of(last):
            return status_of(last) if separator in (" → ", " -> ") else None  # A change, or a list of choices.
    box = BOXES.get(value[1 : value.find("]")].strip()) if value[:1] == "[" else None
    words = _words(value.partition("]")[2] if box else value)
    if words[:1] in (["all"], ["fully"]):
        del words[0]
    first = words[0] if words else ""
    done, _, total = first.replace("%", "/100").partition("/")
    if done.isdecimal() and total.isdecimal():
        return COMPLETE if done == total else IN_PROGRESS if int(done) else PENDING
    openings = [" ".join(words[:2]), first]
    if first > "\u4e00":  # Chinese has no spaces to end a word.
        openings += first[:4], first[:3], first[:2]
    signs = [box, _SIGNS.get(value[:1]), _LIGHTS.get(value[:1]), _SIGNS.get(value.rstrip("\ufe0f")[-1:])]
    return next(filter(None, [*map(_STATUSES.get, openings), *signs]), None)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("_", " "))


@lru_cache(maxsize=256)
def _mark(text: str, remark: bool) -> str | None:
    """The status if the text is only that: "done", or with a remark "done on Monday", but never "done button"."""
    text = text.lstrip("*_` ")
    words = _words(_BREAK.split(text, 1)[0] if remark else text)
    for length in (2, 1):
        status = _STATUSES.get(" ".join(words[:length]))
        if status:
            following = "".join(words[length : length + 1])
            is_date = following[:4].isdecimal() and len(following) >= 4
            return status if not following or is_date or (remark and following in _REMARK_OPENERS) else None
    return None


def alone(line: str) -> str | None:
    """The status if the line holds nothing else, as in "✅ Done"."""
    return _mark(line, False) if len(line) < 40 else None


def _leading(text: str) -> tuple[str, str | None]:
    """Take the marks off the front: "[x]", "[done]", "✅"."""
    status = None
    for _ in range(3):
        if text[:1] in _SIGNS:
            found, end = _SIGNS.get(text[0]), 1
        elif text[:1] == "`" and (end := text.find("`", 1, 20) + 1):
            found = _mark(text[:end], False)
        elif match := _BRACKETED.match(text):
            found, end = _bracketed(match[0]), match.end()
        else:
            break
        if not found:
            break
        status, text = found if status in (None, UNTICKED) else status, text[end:].lstrip("\ufe0f \t")
    return text, status


def _bracketed(text: str) -> str | None:
    inside = text[1:-1]
    if text[0] == "[" and inside.strip() in BOXES:
        return BOXES[inside.strip()]
    name, _, value = inside.replace("：", ":").partition(":")
    if name.lower() in STATUS_NAMES:
        return status_of(value)
    return status_of(inside) if inside[:1] in _SIGNS else _mark(inside, True)


def _trailing(text: str, start: int) -> tuple[str, str | None]:
    """Take the marks off the end: "(done)", "— in progress", "✅ 2027-01-02", "COMPLETE"."""
    status: str | None
    for match in _BREAK.finditer(text, max(start, len(text) - 300)):
        sign, tail = match[0].strip(), text[match.end() :]
        before = text[start : match.start()].strip(SEPARATORS + " ")
        if sign in _SIGNS:
            status = _mark(tail.lstrip("\ufe0f ([（"), True) or _SIGNS[sign]
        elif sign in "([（【":
            inside = _BRACKETED.match(text, match.start())
            after = text[inside.end() :].lstrip("*_` ") if inside else ""
            status = _bracketed(inside[0]) if inside and not after[:1].isalpha() else None
        elif sign in ',，、"“':
            continue
        elif sign == "`":
            status = None if tail.partition("`")[2].strip()[:1].isalpha() else _mark(tail, True)
        else:
            status = _mark(tail, bool(before) and sign not in ":：")
        if status:
            return text[: match.start()].removesuffix("Status").rstrip(SEPARATORS + "([*_` "), status
    if text[-2:].isupper() and not text[start:].isupper():
        for length in (2, 1):
            title, *last = text.rsplit(None, length)
            if "".join(last).isupper() and (status := _mark(" ".join(last), False)):
                return title, status
    return text, None


def _without_bold(text: str) -> str:
    """A bold status in front is a mark, as in "**complete** Map", unless it is the title's first word."""
    text = text.strip()
    bold = _BOLD_OPENING.match(text)
    if bold and _mark(bold[2], False):
        rest = text[bold.end() :]
        if label(rest)[0] or not (rest[0].islower() or bold[2] == "Complete"):
            text = f"[{bold[2]}] {rest}"
    return text.replace("**", "").strip()


def parse(text: str) -> tuple[str, str | None, str, str, str]:
    """Split a heading or list item into its title, status, label kind, number and name (the title after the label)."""
    text, before = _leading(_without_bold(text))
    struck = None
    if "~~" in text:
        opening, _, rest = text.partition("~~")
        inside, _, closing = rest.partition("~~")
        if not opening[label(opening)[2] :].strip(SEPARATORS + " ") and not closing.strip()[:1].islower():
            text, struck = opening + inside + closing, COMPLETE
    kind, number, end = label(text)
    if not end and (prefix := _PREFIX.match(text)) and (word := _mark(prefix[1], False)):
        text, before = text[prefix.end() :], word
        kind, number, end = label(text)
    between = after = None
    name = text[end:].lstrip(SEPARATORS + ") \t")
    if not name.replace(" ", "").isalnum() or name[-2:].isupper() or name.lower() in _STATUSES:
        rest, between = _leading(name)
        if name[:1] == "`" and rest:  # "`pending` orders" is a title.
            between = None
        if between and rest and not _mark(rest, True):
            text = (text[:end] if rest[0] in ":：" else text[: len(text) - len(name)]) + rest
        text, after = _trailing(text, end)
        name = text[end:].lstrip(SEPARATORS + ") \t")
    stated = None if before == UNTICKED else before
    return text, stated or after or between or struck or before, kind, number, name


def task(text: str) -> tuple[str, str | None]:
    """The text and status of a list item inside a phase. Only a sign, or a word set apart, marks one."""
    text = text.strip()
    if not (_SIGNED.search(text) or (_SET_APART.search(text) and _STATUS_WORDS.intersection(_words(text)))):
        return text, None
    if text[0] in _SIGNS or ":" in text[:20] or "：" in text[:20]:  # Marked in front, or a field, such as "Result: ✅".
        return _leading(text)
    return parse(text)[:2]
