"""Times the recovery from each fault in mid-word: `python -m benchmarks.outages`."""

import signal
import tempfile
import time
from pathlib import Path

from signwire.settings import Settings
from tests.standins.outages import SERVICES, staged

REDIS_AWAY_S = 10


def without_redis(stage, take_away, bring_back):
    """Words are spelled all the while. Returns the seconds from its return until all are stored."""
    with stage.in_mid_word():
        take_away()
        began = time.time()
    while time.time() - began < REDIS_AWAY_S:
        with stage.in_mid_word():
            pass
    returned = time.time()
    bring_back()
    stage.check_nothing_is_lost_or_doubled()
    return time.time() - returned


def main():
    with tempfile.TemporaryDirectory() as folder, staged(Settings.load(), Path(folder)) as stage:
        faults = {
            f"kill -9 {name}": (stage.kill_and_restart, name) for name in (*SERVICES, "capture")
        }
        faults |= {f"SIGSTOP {name}": (stage.stall, name) for name in ("classifier", "assembler")}
        for title, (inflict, name) in faults.items():
            with stage.in_mid_word():
                seconds = inflict(name)
            stage.check_nothing_is_lost_or_doubled()
            print(f"{title}: reading again after {seconds:.2f} s")

        redis = stage.redis
        seconds = without_redis(stage, redis.kill, redis.start)
        print(f"kill -9 Redis: all stored after {seconds:.2f} s")
        send = redis.process.send_signal
        seconds = without_redis(stage, lambda: send(signal.SIGSTOP), lambda: send(signal.SIGCONT))
        print(f"SIGSTOP Redis: all stored after {seconds:.2f} s")
        print(f"{stage.spelled} words, each read whole, spoken once and stored once")


if __name__ == "__main__":
    main()
