"""Every setting, once. Each is a command-line option and a `SIGNWIRE_*` variable."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
import platformdirs
from msgspec import Meta, Struct

from signwire.errors import SignwireError
from signwire.keys import TOKEN, optional_secret
from signwire.messages import Name

TrackerName = Literal["openvino", "mediapipe"]
Correction = Literal["off", "gentle", "strong"]
CoverStyle = Literal["box", "pixelate", "blur"]
BROWSER = "browser"
"""The source that is no business of capture: each page sends its own camera to the gateway."""


class Settings(Struct, kw_only=True, frozen=True):
    source: Annotated[
        str,
        Meta(description="A camera's index or device path, a video file, or a stream's URL."),
    ] = "0"
    session: Annotated[
        Name, Meta(description="The name of capture's session: letters, digits, _ . and -.")
    ] = "local"
    tracker: Annotated[
        TrackerName,
        Meta(description="The hand tracker. mediapipe sends usage metrics to Google."),
    ] = "openvino"
    alphabet: Annotated[str, Meta(description="A built-in pack's name, or a pack's path.")] = "asl"
    roi: Annotated[
        Annotated[str, Meta(pattern=r"\A(\d*\.?\d+, ?){3}\d*\.?\d+\Z")] | None,
        Meta(description="For a picture pack, a fixed box to read, such as 0.5,0.1,0.9,0.7."),
    ] = None
    correction: Annotated[
        Correction, Meta(description="How far English may overrule the letters that were read.")
    ] = "gentle"
    vocabulary: Annotated[
        Path | None, Meta(description="A text file of your own names and terms.")
    ] = None
    voice: Annotated[
        Literal["piper", "gtts"], Meta(description="The voice. gtts sends each word to Google.")
    ] = "piper"
    audio_device: Annotated[
        str | None, Meta(description="The sound device, by number or by part of its name.")
    ] = None
    audio_out: Annotated[
        Path | None, Meta(description="Write each word to a WAV file in this folder.")
    ] = None
    censor: Annotated[bool, Meta(description="Hide a raised middle finger.")] = True
    cover: Annotated[CoverStyle, Meta(description="What hides the hand.")] = "box"
    censor_delay: Annotated[
        int, Meta(ge=0, le=2000, description="How long the censor holds each frame, in ms.")
    ] = 200
    video_out: Annotated[
        str | None,
        Meta(description="A new video file, or a virtual camera: camera, or its device."),
    ] = None
    captions: Annotated[bool, Meta(description="Draw the words on --video-out.")] = False
    host: Annotated[
        str, Meta(description="The page's address. Any but loopback needs --token.")
    ] = "127.0.0.1"
    port: Annotated[
        Annotated[int, Meta(ge=1, le=65535)] | None,
        Meta(description="The page's port.  [default: the bus's and 3, so 7473]"),
    ] = None
    token: Annotated[
        Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_.~-]{16,256}\Z")] | None,
        Meta(description="The secret that lets a page or app in: 16 or more letters and digits."),
    ] = None
    tls_cert: Annotated[Path | None, Meta(description="A PEM certificate, for HTTPS.")] = None
    tls_key: Annotated[Path | None, Meta(description="Its key, if that is in another file.")] = None
    origins: Annotated[
        str | None, Meta(description="Other web sites that may use the API, between commas.")
    ] = None
    max_sessions: Annotated[
        int, Meta(ge=1, le=10_000, description="How many sessions may use the gateway at once.")
    ] = 16
    keep_hours: Annotated[
        float, Meta(gt=0, le=87_600, description="How long each word of a transcript is kept.")
    ] = 24
    classifiers: Annotated[int, Meta(ge=1, le=64, description="How many classifiers to run.")] = 1
    bus: Annotated[
        str, Meta(description="The broker's address. It also uses the next two ports.")
    ] = "tcp://127.0.0.1:7470"
    keys: Annotated[
        Path | None,
        Meta(description="The folder that `signwire keys` made. A bus off loopback needs it."),
    ] = None
    redis: Annotated[
        Annotated[str, Meta(pattern=r"\A(rediss?|unix)://\S+\Z")] | None,
        Meta(description="Keep sessions in Redis, at a URL such as redis://127.0.0.1:6379."),
    ] = None
    monitor: Annotated[
        Annotated[str, Meta(pattern=r"\A[\w.-]+:\d{1,5}\Z")] | None,
        Meta(description="Serve /metrics, /healthz and /readyz, such as at 127.0.0.1:9100."),
    ] = None
    log_format: Annotated[
        Literal["text", "json"], Meta(description="The form of a service's log.")
    ] = "text"
    models: Annotated[
        Path | None,
        Meta(description="A folder that holds the hand networks and voice. Nothing is fetched."),
    ] = None
    cache: Annotated[Path, Meta(description="Where downloads are kept.")] = (
        platformdirs.user_cache_path("signwire")
    )
    data: Annotated[Path, Meta(description="Where transcripts and your own packs are kept.")] = (
        platformdirs.user_data_path("signwire")
    )
    runtime: Annotated[
        Path | None,
        Meta(description="A private folder that one host's services share for frames."),
    ] = None
    instance: Annotated[Name | None, Meta(description="This process's name on the bus.")] = None

    @classmethod
    def load(cls, options: Mapping[str, object] = {}) -> "Settings":
        """The defaults, overridden by variables, overridden by the options that are not None."""
        values: dict[str, object] = {
            name: value for name in cls.__struct_fields__ if (value := os.getenv(variable(name)))
        }
        values |= {name: value for name, value in options.items() if value is not None}
        if "token" not in values and "keys" in values:
            values["token"] = optional_secret(Path(str(values["keys"])), TOKEN)
        try:
            return msgspec.convert(values, cls, strict=False, dec_hook=lambda kind, x: kind(x))
        except msgspec.ValidationError as error:
            problem, _, name = str(error).rpartition(" - at `$.")
            name = name.rstrip("`")
            if "regex" in problem:
                problem = description(name)
            raise SignwireError(f"Bad value for {name}: {problem}") from error

    def runtime_folder(self) -> Path:
        return _private_folder(self.runtime or platformdirs.user_state_path("signwire"))

    def data_folder(self) -> Path:
        return _private_folder(self.data)

    def variables(self) -> dict[str, str]:
        """The environment from which another process loads the same settings."""
        values = msgspec.structs.asdict(self)
        return {variable(name): str(value) for name, value in values.items() if value is not None}


def description(setting: str) -> str:
    return str(get_args(hints()[setting])[-1].description)


@functools.cache
def hints() -> dict[str, Any]:
    return get_type_hints(Settings, include_extras=True)


def variable(setting: str) -> str:
    return f"SIGNWIRE_{setting.upper()}"


def _private_folder(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SignwireError(f"Cannot make {folder}: {error.strerror}") from error
    return folder
