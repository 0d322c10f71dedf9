"""Small exports of Slack and Telegram histories."""

import json
import zipfile


def post(ts, user, text, **fields):
    return {"type": "message", "ts": f"{ts}.000100", "user": user, "text": text} | fields


def slack_export(path, **more):
    files = {
        "channels.json": [{"id": "C1", "name": "general"}],
        "users.json": [{"id": "U9", "name": "facilities"}],
        "general/2024-01-01.json": [
            post(1000, "U1", "Is there a sauna?", thread_ts="1000.000100"),
            post(3000, "U2", "When is payday?"),
            post(5000, "U3", "do we have a sauna?"),
            post(5001, "U3", "Is there a lift?", subtype="channel_join"),
            post(5002, "U4", "Is there a robot?", bot_id="B1"),
        ],
        "general/2024-01-02.json": [
            post(90000, "U2", "thanks!", thread_ts="1000.000100"),
            post(90001, "U2", "Ask <@U9> &amp; use pin: 4711", thread_ts="1000.000100"),
        ],
        "secret/2024-01-01.json": [post(1000, "U1", "Who is being let go?")],
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (files | more).items():
            archive.writestr(f"export/{name}", json.dumps(content))
    return path


def said(number, person, text, **fields):
    moment = {"date_unixtime": str(number * 60)}
    return {"id": number, "type": "message", "from_id": person, "text": text} | moment | fields


def telegram_export(path, messages, kind="private_group"):
    chat = {"messages": messages, "name": "Office", "type": kind}
    path.write_text(json.dumps({"contacts": {"list": messages}, "chats": {"list": [chat]}}))
    return path
