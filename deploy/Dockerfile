# A target for each service, and one for Redis. The context is the repository's root:
#   docker build -f deploy/Dockerfile --target classifier -t localhost/signwire/classifier .

# Any Debian 12. Its apt sources, /etc/pip.conf and certificates serve the whole build.
ARG BASE_IMAGE=debian:bookworm-slim


FROM ${BASE_IMAGE} AS redis
RUN apt-get update \
    && apt-get install -y --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt \
    && install -d -o 10001 -g 10001 /data /keys
COPY deploy/redis.sh /usr/local/bin/
USER 10001:10001
ENTRYPOINT ["redis.sh"]


FROM ${BASE_IMAGE} AS python
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt \
    && python3 -m venv /opt/signwire
ENV PATH=/opt/signwire/bin:$PATH


# A stage of its own, so that other changes to pyproject.toml reinstall nothing. The headless
# OpenCV is the same cv2 without Qt, and needs no GL libraries.
FROM python AS requirements
COPY pyproject.toml constraints.txt /lists/
RUN cd /lists \
    && python -c "import sys, tomllib; \
print(*tomllib.load(sys.stdin.buffer)['project']['dependencies'], sep='\n')" \
        <pyproject.toml >requirements.txt \
    && sed -i 's/^opencv-python\b/&-headless/' requirements.txt constraints.txt


FROM python AS libraries
COPY --from=requirements /lists/requirements.txt /lists/constraints.txt /opt/signwire/
RUN pip install --no-cache-dir -r /opt/signwire/requirements.txt -c /opt/signwire/constraints.txt


FROM libraries AS build
COPY . /source
RUN pip install --no-cache-dir --no-deps --no-warn-script-location --root /installed /source
# Signwire fetches the models itself, and checks their hashes. The mount keeps them between builds.
RUN --mount=type=cache,id=signwire-models,target=/downloads \
    PYTHONPATH=/source/shared SIGNWIRE_CACHE=/downloads \
    REQUESTS_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt \
    python -c "from signwire import downloads, settings; \
downloads.hand_networks(settings.Settings.load()); downloads.piper_voice(settings.Settings.load())" \
    && install -D -m 644 -t /models /downloads/*.*


# Every service has these layers and no others. It writes to /tmp, and to the folders made here
# if they are given a volume.
FROM libraries AS base
RUN useradd --uid 10001 --home-dir /tmp signwire \
    && install -d -o signwire -g signwire /data /keys /frames
COPY --from=build /models /models
COPY --from=build /installed /
ENV SIGNWIRE_MODELS=/models \
    SIGNWIRE_CACHE=/tmp/cache \
    SIGNWIRE_DATA=/data \
    SIGNWIRE_KEYS=/keys \
    SIGNWIRE_RUNTIME=/frames \
    SIGNWIRE_MONITOR=0.0.0.0:9100 \
    SIGNWIRE_LOG_FORMAT=json
USER 10001:10001
ENTRYPOINT ["signwire"]

FROM base AS broker
ENV SIGNWIRE_BUS=tcp://0.0.0.0:7470
CMD ["serve", "broker"]

FROM base AS capture
CMD ["serve", "capture"]

FROM base AS landmarks
CMD ["serve", "landmarks"]

FROM base AS censor
CMD ["serve", "censor"]

FROM base AS classifier
CMD ["serve", "classifier"]

FROM base AS assembler
CMD ["serve", "assembler"]

FROM base AS speech
CMD ["serve", "speech"]

FROM base AS gateway
ENV SIGNWIRE_HOST=0.0.0.0 SIGNWIRE_PORT=7473
CMD ["serve", "gateway"]
