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


def is_notice_message(text: str) -> bool:
    """It stands in a sender's name, in place of their words."""
    return _MESSAGE.fullmatch(text.strip()) is not None


def is_notice_line(text: str) -> bool:
    """It has a line to itself, and nobody's name before it."""
    return _LINE.fullmatch(text) is not None
