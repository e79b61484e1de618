"""What chat and meeting programs write among people's own words."""

import re

_DELETED = (
    "this message was deleted|you deleted this message|diese nachricht wurde gelöscht"
    "|du hast diese nachricht gelöscht|se eliminó este mensaje|este mensaje fue eliminado|eliminaste este mensaje"
    "|ce message a été supprimé|vous avez supprimé ce message|questo messaggio è stato eliminato"
    "|hai eliminato questo messaggio|mensagem apagada|es[st]a mensagem foi (apagada|eliminada)"
    "|(você apagou|apagou) es[st]a mensagem|dit bericht is verwijderd|(u hebt|je hebt) dit bericht verwijderd"
    "|pesan ini (telah )?dihapus|anda (telah )?menghapus pesan ini|bu mesaj silindi|bu mesaj\u0131 sildiniz"
    "|данное сообщение удалено|это сообщение удалено|вы удалили (данное|это) сообщение"
    "|(ta )?wiadomość została usunięta|usunięto tę wiadomość|detta meddelande (har )?radera(ts|des)"
    "|tämä viesti (on )?poistett(u|iin)|تم حذف هذه الرسالة|لقد حذفت هذه الرسالة|הודעה זו נמחקה"
    "|यह मैसेज (हटा|मिटा) दिया गया( है)?|このメッセージは削除されました"
    "|삭제된 메시지입니다|[这此]条?消息已删除|此訊息已刪除"
)
_MESSAGE = re.compile(
    r"<(media omitted|attached: .*)>|(image|video|audio|sticker|gif|document) omitted|you deleted\.?"
    r"|\[(photo|sticker|video|voice message|file"
    r"|图片|圖片|照片|表情|贴图|貼圖|视频|影片|语音|写真|スタンプ|動画|ファイル)\]"
    rf"|messages and calls are end-to-end encrypted.*|missed (group )?(voice|video) call|({_DELETED})[.。]?",
    re.IGNORECASE,
)
_LINE = re.compile(
    r"transcribed by https?://\S+|.{1,80} (started|stopped) transcription|(meeting|transcription) ended after \d.{0,20}"
    r"|this editable transcript was computer generated.*|.{1,80} (joined|left) the meeting|\d+ repl(y|ies)"
    r"|--- (log opened|log closed|day changed) .*",
    re.IGNORECASE,
)
_SHORTCODE = r":[a-z\d_+'-]{1,60}:"
_EMOJI = r"[\u2600-\u27bf\u2b50\U0001f000-\U0001faff][\ufe0f\u200d\u2640\u2642\U0001f000-\U0001faff]{0,8}+"
_REACTIONS = re.compile(rf"(?:{_SHORTCODE} ?\d{{0,3}} ?)++|(?:{_EMOJI} ?\d{{1,3}} ?)++")
_MARK = re.compile(rf"(?:{_SHORTCODE})++|{_EMOJI}")
_BUTTONS = re.compile(
    r"\d+ repl(?:y|ies)(?: ?Last reply .*)?|Last reply .{1,40}|.{0,40}View thread|\(edited\)|Add reaction\W*"
    r"|\d+ \w+ reactions?(?: with .{1,40})?\.|white_check_mark|raised_hands"
)
_STATUS_OR_EDIT = re.compile(rf" ?(?:{_SHORTCODE}){{1,2}}(?= \[?\d\d?:\d\d(?: [AP]M)?\]?$)| \(edited\)$")


def without_reactions(lines: list[str]) -> list[str]:
    """A chat that is copied from the screen brings each reaction, its count, and the links to threads."""
    kept = [_STATUS_OR_EDIT.sub("", line).strip() for line in lines]
    filled = [index for index, line in enumerate(lines) if line]
    for place, index in enumerate(filled):
        line, above = lines[index], lines[filled[place - 1]] if place else ""
        follows_a_time = re.search(r"\d:\d\d(?: [AP]M)?\]?$", above[-12:]) is not None  # So it is the message.
        is_button = _BUTTONS.fullmatch(line) or (line, above) == ("eyes", "white_check_mark")
        if is_button or (_REACTIONS.fullmatch(line) and (line[0] == ":" or not follows_a_time)):
            kept[index] = ""
        elif re.fullmatch(r"\d{1,3}", line) and _MARK.fullmatch(above):
            kept[index] = kept[filled[place - 1]] = ""
    return kept


def is_notice_message(text: str) -> bool:
    """It stands in a sender's name, in place of their words."""
    return _MESSAGE.fullmatch(text.strip()) is not None


def is_notice_line(text: str) -> bool:
    """It has a line to itself, and nobody's name before it."""
    return _LINE.fullmatch(text) is not None
