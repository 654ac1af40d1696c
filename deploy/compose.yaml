# docker compose -f deploy/compose.yaml up --build [--scale classifier=4]
name: signwire

x-build: &build
  context: ..
  dockerfile: deploy/Dockerfile
  args: [BASE_IMAGE]

x-confined: &confined
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges]

x-environment: &environment
  SIGNWIRE_BUS: tcp://broker:7470
  SIGNWIRE_REDIS: redis://redis:6379
  SIGNWIRE_SOURCE: browser

x-service: &service
  <<: *confined
  restart: unless-stopped
  environment: *environment
  env_file: [{ path: settings.env, required: false }]
  networks: [bus]
  volumes: [keys:/keys:ro, packs:/data:ro]
  depends_on: &started
    keys: { condition: service_completed_successfully }
    broker: { condition: service_started }
  healthcheck:
    test: python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:9100/readyz')"
    interval: 10s
    start_period: 60s

x-edge: &edge
  <<: *service
  volumes: [keys:/keys:ro, packs:/data:ro, frames:/frames]

x-storing: &storing
  <<: *started
  redis: { condition: service_started }

services:
  # Makes the keys that are missing, shows the page's link, and exits.
  keys:
    <<: *confined
    image: localhost/signwire/base
    build: { <<: *build, target: base }
    entrypoint: [sh, -ec]
    command:
      - |
        signwire keys /keys
        echo "Open http://127.0.0.1:${SIGNWIRE_PORT:-7473}/#token=$$(cat /keys/token)"
    network_mode: none
    volumes: [keys:/keys]
    logging: { driver: none }  # The link holds the token, so it goes to the terminal alone.

  broker:
    <<: *service
    image: localhost/signwire/broker
    build: { <<: *build, target: broker }
    environment: {}
    volumes: [keys:/keys:ro]
    depends_on:
      keys: { condition: service_completed_successfully }

  gateway:
    <<: *service
    image: localhost/signwire/gateway
    build: { <<: *build, target: gateway }
    ports: ["127.0.0.1:${SIGNWIRE_PORT:-7473}:7473"]
    networks: [page, bus, store]
    volumes: [keys:/keys:ro, packs:/data, frames:/frames]
    depends_on: *storing

  landmarks:
    <<: *edge
    image: localhost/signwire/landmarks
    build: { <<: *build, target: landmarks }

  censor:
    <<: *edge
    image: localhost/signwire/censor
    build: { <<: *build, target: censor }

  classifier:
    <<: *service
    image: localhost/signwire/classifier
    build: { <<: *build, target: classifier }

  assembler:
    <<: *service
    image: localhost/signwire/assembler
    build: { <<: *build, target: assembler }
    networks: [bus, store]
    depends_on: *storing

  speech:
    <<: *service
    image: localhost/signwire/speech
    build: { <<: *build, target: speech }

  redis:
    <<: *confined
    image: localhost/signwire/redis
    build: { <<: *build, target: redis }
    restart: unless-stopped
    networks: [store]
    volumes: [keys:/keys:ro, redis:/data]
    depends_on:
      keys: { condition: service_completed_successfully }

networks:
  page:
  bus: { internal: true }
  store: { internal: true }

volumes:
  keys:
  packs:
  redis:
  frames:  # In memory, so that no picture reaches a disk.
    driver_opts: { type: tmpfs, device: tmpfs, o: "uid=10001,gid=10001,mode=0700" }
