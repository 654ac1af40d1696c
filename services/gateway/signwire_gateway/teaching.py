"""Records a session's signs, and adapts a pack to them. Each session has one pack of its own."""

import asyncio
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from signwire.errors import USER_ERROR_STATUS, SignwireError
from signwire.messages import Configure, Hands, Video
from signwire.packs.labels import check_label, clean_label
from signwire.packs.shelf import Shelf
from signwire.settings import Settings
from signwire.store import Store
from signwire_gateway.hub import Hub
from signwire_gateway.limits import LIMITS, BusyError

if TYPE_CHECKING:
    from signwire.collecting.collection import Collection

_TAUGHT = "taught-"
_BASE = "base.txt"
_TRAINING_S = 600
# It gives way to the camera. At the usual 10, a busy machine would keep its user waiting minutes.
_NICELY = ("nice", "-n", "3")


class Sign(Struct):
    label: str
    examples: int
    moving: bool


class Lessons(Struct):
    signs: list[Sign]
    base: str | None  # The alphabet that they belong to: one alphabet's M would spoil another's.
    alphabet: str | None  # The name of the pack that was taught, once there is one.


class Taken(Struct):
    label: str
    examples: int
    duplicates: int


class Taught(Struct):
    alphabet: str
    report: list[str]


def is_offered(alphabet: str, session: str | None = None) -> bool:
    """A taught pack's labels are its user's own words, so no other session may see it."""
    return not alphabet.startswith(_TAUGHT) or alphabet == f"{_TAUGHT}{session}"


class Teacher:
    def __init__(self, settings: Settings, shelf: Shelf, store: Store, hub: Hub) -> None:
        self._settings, self._shelf, self._store, self._hub = settings, shelf, store, hub
        self._training = asyncio.Lock()

    async def lessons(self, session: str) -> Lessons:
        if not self._takes_folder(session).exists():
            return Lessons([], None, None)
        takes = await asyncio.to_thread(lambda: self._collection(session).takes())
        counts = Counter(take.label for take in takes)
        moving = {take.label for take in takes if len(take.xyz) > 1}
        pack = self._pack_folder(session)
        signs = [Sign(label, counts[label], label in moving) for label in sorted(counts)]
        return Lessons(signs, self._base(session), pack.name if pack.exists() else None)

    async def record(
        self, session: str, label: str, seconds: float, moving: bool, crops: bool
    ) -> Taken:
        """Crops are cut from the censored video, so none can show a covered hand."""
        check_label(label := clean_label(label))
        self._hub.count_change(session)
        self._check_writable()
        reading = await self._alphabet(session) or self._shelf.default_name
        base = self._base(session) or reading
        if is_offered(reading) and reading != base:
            raise SignwireError(f"The takes so far are for {base}. Choose it, or delete them")
        pack = self._shelf.load(base)
        heard: list[Hands | Video] = []
        with (
            self._hub.listen(session, [Video if crops else Hands]) as mailbox,
            suppress(TimeoutError),
        ):
            async with asyncio.timeout(seconds):
                while isinstance(message := await mailbox.take(), Hands | Video):
                    heard.append(message)
        if not heard:
            raise SignwireError("No camera is on, so there was nothing to record")
        moving |= label in pack.moving
        return await asyncio.to_thread(
            self._save, session, base, label, moving, heard, pack.manifest.hands
        )

    async def train(self, session: str) -> Taught:
        """It runs `signwire train`, so that a process of its own takes the time and the memory."""
        lessons = await self.lessons(session)
        if not (signs := lessons.signs):
            raise SignwireError("Record a sign first")
        base_folder, pack = self._shelf.load(lessons.base).folder, self._pack_folder(session)
        if self._training.locked():
            raise BusyError("Another pack is being trained. Try again in a moment")
        async with self._training:
            report = await _run_train(
                f"--base={base_folder.absolute()}",
                f"--output={pack}",
                *(f"--moving={sign.label}" for sign in signs if sign.moving),
                str(self._takes_folder(session)),
            )
        await self._hub.configure(Configure(session=session, alphabet=pack.name))
        return Taught(pack.name, report)

    async def forget(self, session: str, label: str | None) -> None:
        """One sign's takes, or else every take and the pack."""
        if label is not None:
            for path in await asyncio.to_thread(
                lambda: self._collection(session).files(clean_label(label))
            ):
                path.unlink(missing_ok=True)
            return
        if not is_offered(await self._alphabet(session) or ""):
            await self._hub.configure(Configure(session=session, alphabet=""))
        for folder in (self._takes_folder(session), self._pack_folder(session)):
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)

    async def _alphabet(self, session: str) -> str | None:
        return (await asyncio.to_thread(self._store.preferences, session)).alphabet

    def _save(
        self,
        session: str,
        base: str,
        label: str,
        moving: bool,
        heard: list[Hands | Video],
        hand_count: int,
    ) -> Taken:
        from signwire_gateway.takes import recorder_of

        collection = self._collection(session)
        if len(collection.files()) >= LIMITS.takes_per_session:
            raise SignwireError(f"The limit is {LIMITS.takes_per_session} takes. Delete some first")
        kept = collection.add(recorder_of(heard, label, moving, hand_count))
        if not (kept.examples or kept.duplicates):
            raise SignwireError("No hand was seen. Keep the whole hand in the picture")
        (collection.folder / _BASE).write_text(base, "utf-8")
        return Taken(label, kept.examples, kept.duplicates)

    def _check_writable(self) -> None:
        try:
            tempfile.TemporaryFile(dir=self._settings.data_folder()).close()
        except (OSError, SignwireError) as error:
            raise SignwireError(
                "This Signwire cannot be taught, since it cannot write to its data folder"
            ) from error

    def _base(self, session: str) -> str | None:
        folder = self._takes_folder(session)
        in_use = any(folder.glob("*.npz")) or self._pack_folder(session).exists()
        return (folder / _BASE).read_text("utf-8") if in_use and (folder / _BASE).exists() else None

    def _collection(self, session: str) -> "Collection":
        from signwire.collecting.collection import Collection  # It loads OpenCV.

        return Collection(self._takes_folder(session))

    def _takes_folder(self, session: str) -> Path:
        return self._settings.data.absolute() / "takes" / f"{_TAUGHT}{session}"

    def _pack_folder(self, session: str) -> Path:
        return self._shelf.own_folder / f"{_TAUGHT}{session}"


async def _run_train(*arguments: str) -> list[str]:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *(*_NICELY, sys.executable, "-P", "-m", "signwire_cli", "train", *arguments),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=pipe,
        stderr=pipe,
    )
    try:
        said, complaints = await asyncio.wait_for(process.communicate(), _TRAINING_S)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    if process.returncode == USER_ERROR_STATUS:
        raise SignwireError(complaints.decode().splitlines()[-1].removeprefix("signwire: "))
    if process.returncode:
        raise RuntimeError(f"signwire train failed: {complaints.decode()}")
    return said.decode().splitlines()[:-1]  # The last is a command for a terminal.
