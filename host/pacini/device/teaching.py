"""Teaching a running board a class, or having it learn what is healthy."""

import json
from collections.abc import Callable, Iterable

from pacini_fw import limits

from ..errors import PaciniError
from ..model.alarm import LEARNING_S
from ..recordings.clips import Clip, joined_clips
from .link import Link, Message, is_of_events

OnNotice = Callable[[Message], None]


def check_label(label: str) -> None:
    """Raise PaciniError unless a board can store this label."""
    if not label.strip() or len(label.encode(errors="replace")) > limits.MOST_LABEL_BYTES:
        raise PaciniError(f"A label has 1 to {limits.MOST_LABEL_BYTES} bytes. Choose another.")
    if any("\ud800" <= character <= "\udfff" for character in label):
        raise PaciniError("That label is not UTF-8. Choose another.")


def teach(link: Link, label: str, count: int | None, clips: list[Clip], tell: OnNotice) -> int:
    """Store examples of a class, from the `clips` or else from the sensors. Returns how many."""
    check_label(label)
    of_events, hops = is_of_events(link.status), link.status["streams"][0]["hops"]
    count = count or (limits.USUAL_REPETITIONS if of_events else limits.USUAL_EXAMPLES)
    # The label is sent as UTF-8, since with \u escapes a long one would exceed the line limit.
    command = f"teach {json.dumps(label, ensure_ascii=False)} {count}".replace("\x7f", "\\u007f")
    if clips:
        clip = max(clips, key=lambda one: one.hops)
        if clip.hops < count * hops:
            raise PaciniError(
                f"{clip.path} holds {clip.hops // hops} windows that do not overlap, not {count}. "
                "Record for longer, or give fewer --examples."
            )
        needed = joined_clips(clips if of_events else [clip.cut(0, count * hops)])
        outcome = _outcome("taught", list(link.replay(needed, command)))
    else:
        outcome = _outcome("taught", _from_sensors(link, command), tell)
    if not outcome:
        lack = f"fewer than {count} events" if of_events else "no whole window"
        raise PaciniError(f"Nothing was taught: the board had {lack}. Try again.")
    return count


def learn(link: Link, seconds: float | None, clips: list[Clip], tell: OnNotice) -> Message:
    """Store what is healthy, from the longest clip or the sensors. Returns the `learned` notice."""
    if not clips:
        command = f"learn {seconds or LEARNING_S:.3f}"
        return _outcome("learned", _from_sensors(link, command), tell)
    clip, stream = max(clips, key=lambda one: one.hops), link.status["streams"][0]
    hop_s = 1000 * stream["hop_frames"] / stream["rate_mhz"]
    clip = clip.cut(0, round(seconds / hop_s)) if seconds else clip
    # The board is asked to learn for longer than the clip, and is then stopped. So the learning
    # ends with the clip, even if the board did not count some of its hops.
    command = f"learn {(clip.hops + 1) * hop_s:.3f}"
    return _outcome("learned", list(link.replay(clip, command, last="learn stop")))


def stop_learning(link: Link, tell: OnNotice) -> Message:
    """End the learning that is under way. Returns the `learned` notice."""
    link.ask("learn stop", keep_news=True)
    return _outcome("learned", link.live(), tell)


def _from_sensors(link: Link, command: str) -> Iterable[Message]:
    for sensor in link.status["sensors"]:
        if sensor["problem"]:
            raise PaciniError(f"The {sensor['sensor']} is not working: {sensor['problem']}.")
    link.ask(command)
    return link.live()


def _outcome(success: str, news: Iterable[Message], tell: OnNotice | None = None) -> Message:
    """Wait for the notice named `success`. The result is empty if the `news` ends without it."""
    for notice in (message for message in news if "event" in message):
        if notice["event"] == success:
            return notice
        if notice["event"] in (f"not {success}", "undone"):
            raise PaciniError(f"Nothing was {success}: {notice.get('problem', 'it was undone')}.")
        if tell:
            tell(notice)
    return {}
