"""The peer: the mediapipe package tracking two hands in one process, with no part of Signwire.

It runs in mediapipe's own environment, as `peer.py TASK_FILE MAX_HANDS`. Each line of input is
`[clip, paced]`, and each line of output says what that clip cost and showed.
"""

import json
import sys
import time

import cv2
import mediapipe


def track(bundle: str, max_hands: int, clip: str, paced: bool) -> dict[str, object]:
    """A paced clip is played in real time, as a camera would give it."""
    vision = mediapipe.tasks.vision
    options = vision.HandLandmarkerOptions(
        mediapipe.tasks.BaseOptions(bundle), vision.RunningMode.VIDEO, max_hands
    )
    video = cv2.VideoCapture(clip, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    frame_s = 1 / video.get(cv2.CAP_PROP_FPS)
    results, waits_s, tracking_cpu_s = [], list[float](), 0.0
    with vision.HandLandmarker.create_from_options(options) as landmarker:
        began, ends_cpu = time.perf_counter(), []
        while (frame := video.read()[1]) is not None:
            pixels, seconds = cv2.cvtColor(frame, cv2.COLOR_BGR2RGB), len(waits_s) * frame_s
            if paced:
                time.sleep(max(0, began + seconds - time.perf_counter()))
            start, start_cpu = time.perf_counter(), time.process_time()
            image = mediapipe.Image(mediapipe.ImageFormat.SRGB, pixels)
            results.append(landmarker.detect_for_video(image, round(1000 * seconds)))
            tracking_cpu_s += time.process_time() - start_cpu
            waits_s.append(time.perf_counter() - start)
            ends_cpu.append(time.process_time())
    height, width = pixels.shape[:2]
    return {
        "tracking_cpu_s": tracking_cpu_s,
        "frame_cpu_s": (ends_cpu[-1] - ends_cpu[0]) / (len(ends_cpu) - 1),
        "process_cpu_s": time.process_time(),
        "waits_s": waits_s,
        "hands": [
            [[(p.x * width, p.y * height, p.z * width) for p in hand] for hand in r.hand_landmarks]
            for r in results
        ],
    }


if __name__ == "__main__":
    cv2.setNumThreads(1)
    for line in sys.stdin:
        figures = track(sys.argv[1], int(sys.argv[2]), *json.loads(line))
        sys.stdout.write(json.dumps(figures) + "\n")
        sys.stdout.flush()
