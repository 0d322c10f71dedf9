"""The Slack app that faqtotum needs, as a manifest. Imports no SDK."""

from typing import Any

EVENTS_PATH = "/slack/events"

# Scope -> what fails without it.
SCOPES = {
    "app_mentions:read": "hear mentions",
    "channels:history": "follow threads and listen in public channels",
    "channels:read": "see whether outsiders can read a public channel",
    "chat:write": "reply",
    "commands": "take the slash command",
    "groups:history": "follow threads and listen in private channels",
    "groups:read": "see whether outsiders can read a private channel",
    "im:history": "hear direct messages",
    "im:read": "find the direct messages that were sent during downtime",
    "im:write": "start a direct message",
    "mpim:history": "hear group messages",
    "mpim:read": "see whether outsiders can read a group message",
    "usergroups:read": "give user groups their own answers",
    "users:read": "tell members from guests",
}
EVENTS = (
    "app_mention",
    "message.channels",
    "message.groups",
    "message.im",
    "message.mpim",
    # These keep the cached members, groups and channels true.
    "channel_shared",
    "member_joined_channel",
    "member_left_channel",
    "subteam_members_changed",
    "subteam_updated",
    "user_change",
)


def manifest(name: str, command: str, public_url: str = "") -> dict[str, Any]:
    """For HTTP if there is a public address, and otherwise for Socket Mode."""
    url = public_url.rstrip("/") + EVENTS_PATH
    request_url = {"request_url": url} if public_url else {}
    slash_command = {
        "command": command,
        "description": "Ask the FAQ; only you see the answer",
        "usage_hint": "your question",
        "should_escape": True,
    }
    return {
        "display_information": {"name": name, "description": "Answers questions from your FAQ"},
        "features": {
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
            "bot_user": {"display_name": name, "always_online": True},
            "slash_commands": [slash_command | ({"url": url} if public_url else {})],
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}},
        "settings": {
            "event_subscriptions": {"bot_events": list(EVENTS), **request_url},
            "interactivity": {"is_enabled": True, **request_url},
            "socket_mode_enabled": not public_url,
            "token_rotation_enabled": False,
        },
    }
