"""The `signwire` command, with a classifier that sleeps for SLOW_S over each message."""

import os
import time

from signwire_classifier.service import Classifier
from signwire_cli.main import main

quick = Classifier.handle_all


def slow(self, messages, now):
    time.sleep(float(os.environ["SLOW_S"]) * len(messages))
    return quick(self, messages, now)


if __name__ == "__main__":
    Classifier.handle_all = slow
    main()
